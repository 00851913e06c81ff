"""Reading the five kinds of workbook."""
