"""A small Oodle encoder. It aims to use every feature of the format, not to compress well."""
