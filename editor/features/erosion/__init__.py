"""Eroding an area, and showing where its water has flowed and its sediment has settled."""
