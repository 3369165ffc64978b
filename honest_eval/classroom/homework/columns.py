"""The columns from which each survey of homework 1 is drawn. Their order decides the draw."""

FIELD_NAMES = ["field", "parcel", "paddock", "field_code", "land_unit"]
CROSSING = {  # labels that look like groups, but cut across the fields
    "sampler": "Who took the soil sample",
    "lab_batch": "The laboratory batch that the soil sample was in",
    "probe": "Which soil probe was used",
}
SOIL_COLUMNS = {  # meaning, mean and spread
    "elevation": ("Height above the sea (m)", 120, 15),
    "clay": ("Clay in the soil (%)", 25, 5),
    "silt": ("Silt in the soil (%)", 35, 6),
    "moisture": ("Water in the soil in March (%)", 28, 4),
    "nitrogen": ("Nitrogen in the soil in March (kg/ha)", 140, 25),
    "phosphorus": ("Phosphorus in the soil in March (mg/kg)", 45, 8),
    "potassium": ("Potassium in the soil in March (mg/kg)", 180, 30),
    "magnesium": ("Magnesium in the soil in March (mg/kg)", 90, 15),
    "topsoil": ("Depth of the topsoil (cm)", 32, 5),
}
HARVEST_COLUMNS = {  # meaning, and the amount for each tonne of grain
    "straw": ("Straw baled from {} (dt/ha)", 8),
    "drying_cost": ("Cost of drying the grain of {} (euros/ha)", 14),
    "transport": ("Cost of moving the grain of {} (euros/ha)", 9),
    "n_removed": ("Nitrogen taken away in the grain of {} (kg/ha)", 19),
    "combine_fuel": ("Fuel used to harvest {} (litres/ha)", 3),
    "storage_fee": ("Fee for storing the grain of {} (euros/ha)", 6),
}
EARLY_COLUMNS = {  # meaning, mean and spread
    "shoots": ("Shoots of this year's crop, counted in February (per m²)", 700, 90),
    "winter_cover": ("Ground covered by this year's crop in February (%)", 45, 8),
    "seedlings": ("Plants of this year's crop, counted in November (per m²)", 280, 35),
}
