name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian's packages have the browsers and the versions of LLVM that the tests compare with.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: git config --global --add safe.directory '*'
      - run: npm test

  publish:
    needs: test
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/passlens
          key: tools-${{ hashFiles('www/tools/toolchain.ts') }}
      - run: npm run build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: www/dist
      - id: deployment
        uses: actions/deploy-pages@v4
