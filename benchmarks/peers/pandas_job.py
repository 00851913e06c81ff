"""The standard job in pandas: pandas_job.py IN OUT [openpyxl|calamine]."""

import sys

import pandas as pd

source, target, *engine = sys.argv[1:]
if source.endswith(".xlsx"):
    sheets = pd.read_excel(source, sheet_name=None, dtype=str, keep_default_na=False, engine=engine[0])
    frame = sheets["Products"].merge(sheets["Logistics"], on="sku", how="left")
elif source.endswith(".xml"):
    frame = pd.read_xml(source, dtype=str)
else:
    frame = pd.read_csv(source, dtype=str, keep_default_na=False)

frame = frame.drop_duplicates("sku")
description = frame["description"].str.strip().str.replace(" {2,}", " ", regex=True)
frame["description"] = description.str.replace(r"(^|[.?!]\s+)(\S)", lambda m: m[1] + m[2].upper(), regex=True)
frame["ean"] = frame["ean"].str.zfill(13)
frame["tariff"] = frame["tariff"].str.replace(r"^(\d{8})(\d{2})$", r"\1", regex=True)
frame["brand"] = frame["brand"].str.upper()
frame["price"] = (frame["price"].astype(float) * 1.07).round(4)

if target.endswith(".xlsx"):
    frame.to_excel(target, index=False, engine=engine[0])
else:
    frame.to_csv(target, index=False)
