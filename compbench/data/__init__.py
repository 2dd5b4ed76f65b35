"""Documents made ready for methods: symbols, relations, and who is compared with whom."""
