"""Workbooks that are written as markup and usually named .xls: web pages and Excel 2003 XML."""
