"""The homeworks of class folders in format 1, which keep their farms, their text and their rule.

A change here must leave every table and every total as it is.
"""

from honest_eval.classroom.version1 import new_fields, rare_disease, seasons

HOMEWORKS = {1: new_fields.HOMEWORK, 2: rare_disease.HOMEWORK, 3: seasons.HOMEWORK}
