"""The Inspect tab, with a summary of the selection and its properties. Other features put their forms in it."""
