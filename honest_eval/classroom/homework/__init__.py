"""The three homeworks. Each module draws a student's paper, and judges the answers to it."""

from honest_eval.classroom.homework import new_fields, rare_disease, seasons
from honest_eval.classroom.homework.paper import Homework

HOMEWORKS: dict[int, Homework] = {
    1: new_fields.HOMEWORK,
    2: rare_disease.HOMEWORK,
    3: seasons.HOMEWORK,
}
