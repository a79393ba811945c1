# The launch rules, added to the analyzer library.
