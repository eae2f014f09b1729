name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  thorough:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: make test-thorough

  wheels:
    needs: thorough
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: pipx run cibuildwheel --output-dir dist
      - if: matrix.os == 'ubuntu-24.04'
        run: pipx run build --sdist
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: dist/

  image:
    needs: thorough
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: make docker-test
      - run: docker build -f docker/Dockerfile -t curveproof .
      - run: docker save curveproof | gzip > curveproof-image.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: image
          path: curveproof-image.tar.gz
