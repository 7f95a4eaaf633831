# The sources of our schemes and of the peers, which a report lists. docs/families.md defines each key.
# A DOI or an ePrint number stands here only if a public bibliography was seen to give it for that title.

# The five papers.
singh2016:
  title: "FIFE: A Framework for Investigating Functional Encryption"
  authors: [Gaurav Singh]
  kind: mastersthesis
  venue: Massachusetts Institute of Technology
  year: 2016
  papers: [fife]
  experiments: [ss, stateful, stateful-universal, gvw, gvw-instance, gvw-cover, gvw-intersection, circuit-block, circuit-size]
