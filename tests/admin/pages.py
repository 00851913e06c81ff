"""An open page, whose form can be changed and sent later, or twice, as a browser would."""

import json

import lxml.html


class OpenPage:
    def __init__(self, client, address, response=None):
        self.client, self.address = client, address
        self.response = response or client.get(address)
        self.text = self.response.text
        self.html = lxml.html.fromstring(self.text)
        self.form = self.html.xpath("//*[@id='content']//form[@method='post']")[0]
        self.fields = {}
        for name, value in self.form.form_values():
            self.fields.setdefault(name, []).append(value)

    def add_step(self, step):
        number = int(self.fields["steps-TOTAL_FORMS"][0])
        self.fields["steps-TOTAL_FORMS"] = [number + 1]
        return self.set_step(number, step)

    def set_step(self, number, step):
        row = {"type": step["type"], "params": json.dumps(step), "position": number}
        self.fields |= {f"steps-{number}-{name}": value for name, value in row.items()}
        return self

    def send(self, **changes):
        return self.client.post(self.address, self.fields | changes)

    def refused(self, **changes):
        response = self.send(**changes)
        assert response.status_code == 200
        return OpenPage(self.client, self.address, response)

    @property
    def choices(self):
        """What a conflict offers to keep."""
        return {value.partition(":")[0]: value for value in self.html.xpath("//button[@name='_keep']/@value")}
