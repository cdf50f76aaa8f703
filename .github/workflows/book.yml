# Publishes the book of the committed notebooks to GitHub Pages, without running them.
# It has not been run. In the repository's settings, set the
# source of Pages to "GitHub Actions" first.
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -c constraints.txt .
      - run: irvis book --out site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
