# Everything that treesel needs to build and test, with no root. See docs/install.md.
name: treesel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - catch2
  - cli11
  - eigen
  - fmt
  - libboost-devel
  - libhwy
  - libutf8proc
  - nlohmann_json
  - pytest
  - spdlog >=1.12
  - tbb-devel
  - zlib
