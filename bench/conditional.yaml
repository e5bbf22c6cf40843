# The conditional start and proposals on wide tables, which cannot be shipped. Run it with
# 'bench/wide.sh DATA_DIR conditional'.

tables:
  nltcs: {input: data/nltcs.csv, reference: none}
  youthdep: {input: data/youthdep.csv, reference: none}

settings: {search.space: hierarchical, search.verify: false}

samplers:
  dispersed: {search.start: dispersed}
  conditional: {search.start: conditional}

seeds: 2
seconds: 8
