# The set-up for building and checking the R and Python packages. Source it after setup.sh.

r_packages=(make r-base-dev r-cran-rcpp r-cran-testthat r-cran-knitr r-cran-markdown
  r-cran-posterior r-cran-coda r-cran-igraph qpdf)

# Sets $python_environment to a prefix with bindings/python/environment.yml installed. Debian has
# neither ArviZ, ruff nor scikit-build-core. It stays off PATH, where CMake would find its libraries.
prepare_python() {
  python_environment=${PRIMEJUMP_PYTHON_ENVIRONMENT:-$PWD/build-python}
  local wanted=bindings/python/environment.yml installer
  cmp -s "$wanted" "$python_environment/environment.yml" && return
  installer=$(type -P micromamba mamba conda | sed -n 1p) || true
  [[ -n $installer ]] || fail "The Python package's checks need micromamba, mamba or conda on PATH."
  echo "Installing $wanted in $python_environment" >&2
  "$installer" env create --yes --quiet --prefix "$python_environment" --file "$wanted"
  cp "$wanted" "$python_environment/environment.yml"
}
