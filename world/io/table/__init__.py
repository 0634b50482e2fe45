"""Reading and writing CSV tables, as spreadsheets save and open them."""
