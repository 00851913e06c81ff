"""What the sizes of a client's writes say about whether it sent the whole file."""

SMALLEST_BLOCK = 2048  # smaller writes of equal length are lines of a fixed width
PAGE = 4096
LARGE_BUFFER = 16_384  # libssh2 splits each buffer into writes of unequal length


class Writes:
    def __init__(self, already_there: int) -> None:
        self.bytes = already_there
        self.count = self.largest = self.end = self.last_length = 0

    def add(self, offset: int, length: int) -> None:
        self.count, self.bytes, self.largest = self.count + 1, self.bytes + length, max(self.largest, length)
        if length and offset + length >= self.end:
            self.end, self.last_length = offset + length, length

    @property
    def end_on_full_block(self) -> bool:
        """A cancelled upload nearly always does. A whole file ends with the shorter rest."""
        if self.end and self.end % LARGE_BUFFER == 0:
            return True
        is_block = self.largest >= SMALLEST_BLOCK and (self.count > 1 or self.largest % PAGE == 0)
        return is_block and self.last_length == self.largest
