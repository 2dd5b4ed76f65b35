"""The compressor audit, corpus inspection and distances."""
