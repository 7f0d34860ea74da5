"""Users' tables of recordings, as spreadsheets save them."""
