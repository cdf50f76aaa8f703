"""`irvis score`: find the strangest rows of a table file, and say why they are strange.

`command.run` takes these steps:

1. Read the file, and decide what each column holds (`columns.load`).
2. Fit a detector and flag rows (`scoring`). Find the cells that account for each flag
   (`explaining`), and describe them (`reasons`). Note the values that stand far apart from their
   column, which a detector may pass (`apart`).
3. Write the table again with its scores (`writing`), and the report for people (`report`). A file
   takes its name only once it is complete (`drafts`).
"""
