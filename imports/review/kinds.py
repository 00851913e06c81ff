"""This app's kinds of job, and its say in accepting one."""

from imports.jobs.actions import CHECKS_BEFORE_ACCEPTING
from imports.jobs.requests import register
from imports.review.explanations import Explanation
from imports.review.fix_previews import FixPreview
from imports.review.questions.answering import check_none_is_open
from imports.review.replays import Replay, check_all_are_applied

register(Replay)
register(FixPreview)
register(Explanation)
CHECKS_BEFORE_ACCEPTING.append(check_all_are_applied)
CHECKS_BEFORE_ACCEPTING.append(check_none_is_open)
