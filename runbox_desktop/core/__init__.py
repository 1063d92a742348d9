"""The rules, free of files, threads and Qt."""
