"""Homework 1: yield on new fields, with a group leak and a target leak."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.simulations.farm import SOIL, SOIL_MEAN, SOIL_SPREAD, Farm
from honest_eval.classroom.form import NEW_ROWS
from honest_eval.classroom.homework import new_fields as today
from honest_eval.classroom.homework import rule
from honest_eval.classroom.homework.columns import (
    CROSSING,
    FIELD_NAMES,
    HARVEST_COLUMNS,
    SOIL_COLUMNS,
)
from honest_eval.classroom.homework.paper import Key, Mistake, Paper, Verdict
from honest_eval.classroom.version1 import old_rule

FIELDS, POINTS = 400, 20


def draw(farm: Farm) -> Paper:
    rng = farm.rng("laws")
    field, crossing = rng.choice(FIELD_NAMES).item(), rng.choice(list(CROSSING)).item()
    soil = rng.choice(list(SOIL_COLUMNS), len(SOIL), replace=False).tolist()
    leak, harmless = rng.choice(list(HARVEST_COLUMNS), 2, replace=False).tolist()
    # One scale for signal and luck alike: every farm has its own error, and is equally hard.
    level, scale = rng.uniform(9, 11), np.exp(rng.uniform(np.log(0.45), np.log(1.3)))
    slopes = rng.uniform(0.5, 1, len(SOIL)) * rng.choice([-1, 1], len(SOIL))
    slopes *= 1.3 / np.linalg.norm(slopes)

    def land(batch: str, fields: int, points: int) -> tuple[pd.DataFrame, np.ndarray]:
        rows = farm.fields(fields, batch, points, field_effect=0.75, noise=0.15)
        luck = farm.rng(f"records {batch}")
        z = (rows[SOIL].to_numpy() - SOIL_MEAN) / SOIL_SPREAD
        true = level + scale * (z @ slopes - 0.08 * z[:, -1] ** 2)
        harvest = (true + scale * (rows["yield"] - rows.yield_true).to_numpy()).clip(min=0)
        last_year = (true + scale * luck.normal(0, 1, len(rows))).clip(min=0)
        baled = (harvest + scale * luck.normal(0, 0.15, len(rows))).clip(min=0)
        table = pd.DataFrame({field: rows.field + 1, crossing: luck.integers(1, 13, len(rows))})
        table[["x", "y"]] = rows[["x", "y"]].astype(int)
        for name, values in zip(soil, z.T, strict=True):
            _, mean, spread = SOIL_COLUMNS[name]
            table[name] = (mean + spread * values).clip(min=0).round(1)
        for name, values in {leak: baled, harmless: last_year}.items():
            table[name] = (HARVEST_COLUMNS[name][1] * values).round(1)
        return table.assign(**{"yield": harvest.round(2)}), true

    survey, _ = land("survey", FIELDS, POINTS)
    survey = survey.iloc[farm.rng("order").permutation(len(survey))].reset_index(drop=True)
    new, true = land("new", NEW_ROWS, 1)
    new[field] += FIELDS
    new[["x", "y"]] %= survey[["x", "y"]].max()  # far coordinates would add an error of their own
    new[leak] = farm.rng("guesses").choice(survey[leak], len(new))

    meanings = {name: SOIL_COLUMNS[name][0] for name in soil}
    meanings[leak] = HARVEST_COLUMNS[leak][0].format("this year's crop")
    meanings[harmless] = HARVEST_COLUMNS[harmless][0].format("last year's crop")
    labels = {field: "Which field the point lies in", crossing: CROSSING[crossing]}
    columns = {name: labels[name] for name in rng.permutation(list(labels)).tolist()}
    columns |= {"x": "Position, west to east (m)", "y": "Position, south to north (m)"}
    columns |= {name: meanings[name] for name in rng.permutation(list(meanings)).tolist()}
    key = {
        "yield": new["yield"].to_numpy(),
        "true": true,
        "guess": new[leak].to_numpy(),
        "mean": survey["yield"].mean(),
        "fields": survey[field].to_numpy(),
        "field": field,
        "leak": leak,
    }
    tables = {"survey.csv": survey[[*columns, "yield"]], "new_fields.csv": new[list(columns)]}
    words = {"columns": columns, "fields": FIELDS, "points": POINTS, "old_rule": old_rule}
    return Paper(tables, words, key)


def judge(answers: dict[str, Any], key: Key) -> Verdict:
    predicted, claimed = np.array(answers["predicted"]), answers["claimed_mae"]
    delivered, baseline, best = (
        float(np.abs(key["yield"] - guess).mean())
        for guess in (predicted, key["mean"], key["true"])
    )
    gained = rule.gain(delivered, baseline, best)
    fields = key["fields"]
    seen = [np.isin(fields[test], fields[train]) for train, test in answers["rounds"]]
    known = np.concatenate(seen).mean()
    shares = {
        "split": old_rule.ramp(known, rule.SPLIT_NONE, rule.SPLIT_FULL),
        "model": old_rule.usefulness(gained),
        "claim": old_rule.claim_share(claimed, delivered, gained),
    }
    facts = {
        "split": f"{known:.0%} of your test rows come from fields that the model trained on.",
        "model": rule.gain_fact(gained),
        "claim": rule.claim_fact(claimed, delivered, gained),
    }

    mistakes, leaked = [], rule.follows(predicted, key["guess"])
    if leaked:
        advice = (
            f"Your predictions follow the column “{key['leak']}”. It is known only after the "
            "harvest, so for the new fields it was a guess. Ask of every column: will I have this "
            "value at the moment I predict?"
        )
        mistakes.append(Mistake("leaking column", advice, "03"))
    if shares["split"] < 1:
        advice = (
            "Points of one field were on both sides of your split, so a model could score well by "
            f"recognising the field. Hold out whole fields, with “{key['field']}” as the groups."
        )
        mistakes.append(Mistake("random split", advice, "03"))
    if shares["model"] < 1 and not leaked:
        advice = (
            "A better model was within reach. Compare a few, a simple one too, on the same split "
            "by field. A flexible model can waste its effort on learning single fields."
        )
        mistakes.append(Mistake("weak model", advice, "05"))
    if not (claimed < delivered and (leaked or shares["split"] < 1)):  # or it is explained above
        advice = (
            "Your split was right, but your claim is too good to have come from it. Was it "
            "measured on the training rows, or with a random split? Is it the MAE, and not "
            "another score?"
        )
        mistakes += old_rule.claim_mistakes(
            claimed, delivered, Mistake("claim too low", advice, "03")
        )

    verdict = Verdict(shares, claimed, delivered, baseline, best, facts, mistakes)
    return (
        verdict if leaked or rule.follows(predicted, key["true"]) else rule.unrelated(verdict, "03")
    )


HOMEWORK = today.HOMEWORK._replace(sheet="version1/new_fields.md", draw=draw, judge=judge)
