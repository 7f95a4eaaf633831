# The sources of our schemes and of the peers, which a report lists. docs/families.md defines each key.
# A DOI or an ePrint number stands here only where a paper's references or a public bibliography give it for that work.

# The five papers.
singh2016:
  title: "FIFE: A Framework for Investigating Functional Encryption"
  authors: [Gaurav Singh]
  kind: mastersthesis
  venue: Massachusetts Institute of Technology
  year: 2016
  papers: [fife]
  experiments: [ss, stateful, stateful-universal, gvw, gvw-instance, gvw-cover, gvw-intersection, circuit-block,
    circuit-size]
dai2017:
  title: Implementation and Evaluation of a Lattice-Based Key-Policy ABE Scheme
  authors: [Wei Dai, Yarkın Doröz, Yuriy Polyakov, Kurt Rohloff, Hadi Sajjadpour, Erkay Savaş, Berk Sunar]
  kind: misc
  year: 2017
  papers: [kpabe]
  eprint: 2017/601
  experiments: [kpabe, kpabe-arithmetic, kpabe-attack, kpabe-circuit, kpabe-parameters]
marc2020:
  title: D6.5 Performance Analyses 2
  authors: [Tilen Marc, Miha Stopar]
  kind: techreport
  venue: The FENTEC project
  year: 2020
  papers: [fentec]
  experiments: [framingham, heatmap, hospital, mnist]
krmpotic2019:
  title: Implementation and Evaluation of Low-Latency Key-Exchange Protocols
  authors: [Marin Krmpotic]
  kind: mastersthesis
  venue: Graz University of Technology
  year: 2019
  papers: [bfe]
  experiments: [bfe, bfe-parameters, tbbfe, tls13-bfe, pairing-group]
lewi2016fivegen:
  title: "5Gen: A Framework for Prototyping Applications Using Multilinear Maps and Matrix Branching Programs"
  authors: [Kevin Lewi, Alex J. Malozemoff, Daniel Apon, Brent Carmer, Adam Foltzer, Daniel Wagner, David W. Archer,
    Dan Boneh, Jonathan Katz, Mariana Raykova]
  venue: ACM CCS
  year: 2016
  papers: [fivegen]
  eprint: 2016/619
  experiments: [3dnf, mife, mmap, mmap-parameters, obfuscation, ore, point-obfuscation, program-sizes]

# Functional encryption for bounded collusion.
sahai2010:
  title: "Worry-Free Encryption: Functional Encryption with Public Keys"
  authors: [Amit Sahai, Hakan Seyalioglu]
  venue: ACM CCS
  year: 2010
  experiments: [ss, ss-universal, stateful, stateful-universal, gvw, gvw-instance, gvw-balanced]
gorbunov2012:
  title: Functional Encryption with Bounded Collusions via Multi-party Computation
  authors: [Sergey Gorbunov, Vinod Vaikuntanathan, Hoeteck Wee]
  venue: CRYPTO
  year: 2012
  doi: 10.1007/978-3-642-32009-5_11
  experiments: [gvw, gvw-instance, gvw-cover, gvw-intersection, gvw-balanced, gvw-balanced-sizes]
ananth2019:
  title: Optimal Bounded-Collusion Secure Functional Encryption
  authors: [Prabhanjan Ananth, Vinod Vaikuntanathan]
  venue: TCC
  year: 2019
  eprint: 2019/314
  experiments: [gvw-balanced, gvw-balanced-sizes]
naveed2014:
  title: Controlled Functional Encryption
  authors: [Muhammad Naveed, Shashank Agrawal, Manoj Prabhakaran, XiaoFeng Wang, Erman Ayday, Jean-Pierre Hubaux,
    Carl A. Gunter]
  venue: ACM CCS
  year: 2014
  experiments: [cfe]
zahur2015:
  title: "Two Halves Make a Whole: Reducing Data Transfer in Garbled Circuits Using Half Gates"
  authors: [Samee Zahur, Mike Rosulek, David Evans]
  venue: EUROCRYPT
  year: 2015
  eprint: 2014/756
  experiments: [ss, ss-universal, stateful, stateful-universal, gvw, gvw-instance, gvw-balanced, cfe]
valiant1976:
  title: Universal Circuits (Preliminary Report)
  authors: [Leslie G. Valiant]
  venue: ACM STOC
  year: 1976
  experiments: [ss-universal, stateful-universal]
kiss2016:
  title: Valiant's Universal Circuit is Practical
  authors: [Ágnes Kiss, Thomas Schneider]
  venue: EUROCRYPT
  year: 2016
  eprint: 2016/093
  experiments: [ss-universal, stateful-universal]

# Inner products and quadratic functions.
abdalla2015:
  title: Simple Functional Encryption Schemes for Inner Products
  authors: [Michel Abdalla, Florian Bourse, Angelo De Caro, David Pointcheval]
  venue: PKC
  year: 2015
  doi: 10.1007/978-3-662-46447-2_33
  experiments: [ipfe-ddh, ipfe-ddh-ec, ipfe-lwe, multi-input-ddh, multi-input-ddh-ec, pymife-ddh]
agrawal2016:
  title: Fully Secure Functional Encryption for Inner Products, from Standard Assumptions
  authors: [Shweta Agrawal, Benoît Libert, Damien Stehlé]
  venue: CRYPTO
  year: 2016
  doi: 10.1007/978-3-662-53015-3_12
  experiments: [ipfe-ddh, ipfe-ddh-ec, ipfe-lwe, ipfe-paillier, multi-input-ddh, multi-input-ddh-ec,
    multi-input-paillier, decentralized-ddh, framingham, pymife-ddh]
bermudomera2022:
  title: Efficient Lattice-Based Inner-Product Functional Encryption
  authors: ["Bermudo Mera, Jose Maria", Angshuman Karmakar, Tilen Marc, Azam Soleimanian]
  venue: PKC
  year: 2022
  eprint: 2021/046
  experiments: [ipfe-ring-lwe]
abdalla2018:
  title: "Multi-Input Functional Encryption for Inner Products: Function-Hiding Realizations and Constructions without Pairings"
  authors: [Michel Abdalla, Dario Catalano, Dario Fiore, Romain Gay, Bogdan Ursu]
  venue: CRYPTO
  year: 2018
  eprint: 2017/972
  experiments: [multi-input-ddh, multi-input-ddh-ec, multi-input-paillier]
abdalla2019:
  title: Decentralizing Inner-Product Functional Encryption
  authors: [Michel Abdalla, Fabrice Benhamouda, Markulf Kohlweiss, Hendrik Waldner]
  venue: PKC
  year: 2019
  eprint: 2019/020
  experiments: [decentralized-ddh]
chotard2018:
  title: Decentralized Multi-Client Functional Encryption for Inner Product
  authors: [Jérémy Chotard, "Dufour Sans, Edouard", Romain Gay, Duong Hieu Phan, David Pointcheval]
  venue: ASIACRYPT
  year: 2018
  eprint: 2017/989
  experiments: [dmcfe, heatmap]
kim2018:
  title: Function-Hiding Inner Product Encryption is Practical
  authors: [Sam Kim, Kevin Lewi, Avradip Mandal, Hart Montgomery, Arnab Roy, David J. Wu]
  venue: SCN
  year: 2018
  eprint: 2016/440
  experiments: [fhipe]
datta2018:
  title: Full-Hiding (Unbounded) Multi-Input Inner Product Functional Encryption from the k-Linear Assumption
  authors: [Pratish Datta, Tatsuaki Okamoto, Junichi Tomida]
  venue: PKC
  year: 2018
  eprint: 2018/061
  experiments: [fh-multi-ipe]
gay2020:
  title: A New Paradigm for Public-Key Functional Encryption for Degree-2 Polynomials
  authors: [Romain Gay]
  venue: PKC
  year: 2020
  eprint: 2020/093
  experiments: [pk-fhipe, quad]
dufoursans2018:
  title: "Reading in the Dark: Classifying Encrypted Digits with Functional Encryption"
  authors: ["Dufour Sans, Edouard", Romain Gay, David Pointcheval]
  kind: misc
  year: 2018
  eprint: 2018/206
  experiments: [sgp, mnist]
zhao2018:
  title: "FACCT: Fast, Compact, and Constant-Time Discrete Gaussian Sampler over Integers"
  authors: [Raymond K. Zhao, Ron Steinfeld, Amin Sakzad]
  kind: misc
  year: 2018
  eprint: 2018/1234
  experiments: [gaussian]

# Attribute-based encryption.
goyal2006:
  title: Attribute-Based Encryption for Fine-Grained Access Control of Encrypted Data
  authors: [Vipul Goyal, Omkant Pandey, Amit Sahai, Brent Waters]
  venue: ACM CCS
  year: 2006
  eprint: 2006/309
  experiments: [gpsw]
agrawal2017:
  title: "FAME: Fast Attribute-Based Message Encryption"
  authors: [Shashank Agrawal, Melissa Chase]
  venue: ACM CCS
  year: 2017
  eprint: 2017/807
  experiments: [fame, hospital, rabe-fame]
riepel2022:
  title: "FABEO: Fast Attribute-Based Encryption with Optimal Security"
  authors: [Doreen Riepel, Hoeteck Wee]
  venue: ACM CCS
  year: 2022
  eprint: 2022/1415
  experiments: [fabeo-cp, fabeo-kp, hospital]
boneh2014:
  title: Fully Key-Homomorphic Encryption, Arithmetic Circuit ABE and Compact Garbled Circuits
  authors: [Dan Boneh, Craig Gentry, Sergey Gorbunov, Shai Halevi, Valeria Nikolaenko, Gil Segev, Vinod Vaikuntanathan,
    Dhinakaran Vinayagamurthy]
  venue: EUROCRYPT
  year: 2014
  eprint: 2014/356
  experiments: [kpabe, kpabe-arithmetic, kpabe-circuit]
tomida2020:
  title: Fast, Compact, and Expressive Attribute-Based Encryption
  authors: [Junichi Tomida, Yuto Kawahara, Ryo Nishimaki]
  venue: PKC
  year: 2020
  eprint: 2019/966
  experiments: [circl-tkn20]
brezot2023:
  title: "Covercrypt: an Efficient Early-Abort KEM for Hidden Access Policies with Traceability from the DDH and LWE"
  authors: [Théophile Brézot, Paola de Perthuis, David Pointcheval]
  venue: ESORICS
  year: 2023
  eprint: 2023/836
  experiments: [covercrypt]

# Puncturable and identity-based encryption.
derler2018:
  title: Bloom Filter Encryption and Applications to Efficient Forward-Secret 0-RTT Key Exchange
  authors: [David Derler, Kai Gellert, Tibor Jager, Daniel Slamanig, Christoph Striecks]
  kind: misc
  year: 2018
  eprint: 2018/199
  experiments: [bfe, bfe-parameters, tbbfe, tls13-bfe]
aviram2019:
  title: Session Resumption Protocols and Efficient Forward Security for TLS 1.3 0-RTT
  authors: [Nimrod Aviram, Kai Gellert, Tibor Jager]
  venue: EUROCRYPT
  year: 2019
  eprint: 2019/228
  experiments: [tls13-pprf]
boneh2001:
  title: Identity-Based Encryption from the Weil Pairing
  authors: [Dan Boneh, Matthew Franklin]
  venue: CRYPTO
  year: 2001
  doi: 10.1007/3-540-44647-8_13
  experiments: [ibe]
boneh2005:
  title: Hierarchical Identity Based Encryption with Constant Size Ciphertext
  authors: [Dan Boneh, Xavier Boyen, Eu-Jin Goh]
  venue: EUROCRYPT
  year: 2005
  eprint: 2005/015
  experiments: [hibe, tbbfe]
delerablee2007:
  title: Identity-Based Broadcast Encryption with Constant Size Ciphertexts and Private Keys
  authors: [Cécile Delerablée]
  venue: ASIACRYPT
  year: 2007
  doi: 10.1007/978-3-540-76900-2_12
  experiments: [ibbe]

# Multilinear maps, and what is built on them.
coron2013:
  title: Practical Multilinear Maps over the Integers
  authors: [Jean-Sébastien Coron, Tancrède Lepoint, Mehdi Tibouchi]
  venue: CRYPTO
  year: 2013
  eprint: 2013/183
  experiments: [3dnf, key-exchange, mife, mmap, mmap-parameters, obfuscation, ore, point-obfuscation, program-sizes,
    zimmerman]
garg2013:
  title: Candidate Multilinear Maps from Ideal Lattices
  authors: [Sanjam Garg, Craig Gentry, Shai Halevi]
  venue: EUROCRYPT
  year: 2013
  experiments: [3dnf, key-exchange, mife, mmap, mmap-parameters, obfuscation, ore, point-obfuscation, program-sizes]
albrecht2015:
  title: Implementing Candidate Graded Encoding Schemes from Ideal Lattices
  authors: [Martin R. Albrecht, Catalin Cocis, Fabien Laguillaumie, Adeline Langlois]
  venue: ASIACRYPT
  year: 2015
  experiments: [3dnf, key-exchange, mife, mmap, mmap-parameters, obfuscation, ore, point-obfuscation, program-sizes]
boneh2015:
  title: "Semantically Secure Order-Revealing Encryption: Multi-Input Functional Encryption Without Obfuscation"
  authors: [Dan Boneh, Kevin Lewi, Mariana Raykova, Amit Sahai, Mark Zhandry, Joe Zimmerman]
  venue: EUROCRYPT
  year: 2015
  eprint: 2014/834
  experiments: [mife, ore, 3dnf]
sahai2014:
  title: Obfuscating Low-Rank Matrix Branching Programs
  authors: [Amit Sahai, Mark Zhandry]
  kind: misc
  year: 2014
  eprint: 2014/773
  experiments: [obfuscation, point-obfuscation]
zimmerman2015:
  title: How to Obfuscate Programs Directly
  authors: [Joe Zimmerman]
  venue: EUROCRYPT
  year: 2015
  eprint: 2014/776
  experiments: [zimmerman]
lewi2016ore:
  title: "Order-Revealing Encryption: New Constructions, Applications, and Lower Bounds"
  authors: [Kevin Lewi, David J. Wu]
  venue: ACM CCS
  year: 2016
  eprint: 2016/612
  experiments: [ore-basic]

# The peers' libraries. A record has the version that was measured.
blst:
  title: blst
  kind: misc
  url: https://github.com/supranational/blst
  experiments: [blst-bls12-381]
circl:
  title: CIRCL
  kind: misc
  url: https://github.com/cloudflare/circl
  experiments: [circl-tkn20]
covercrypt:
  title: Covercrypt
  kind: misc
  url: https://github.com/Cosmian/cover_crypt
  experiments: [covercrypt]
dalek:
  title: curve25519-dalek
  kind: misc
  url: https://github.com/dalek-cryptography/curve25519-dalek
  experiments: [dalek-ristretto255]
gnark:
  title: gnark-crypto
  kind: misc
  url: https://github.com/Consensys/gnark-crypto
  experiments: [gnark-bls12-381]
pymife:
  title: PyMIFE
  kind: misc
  url: https://github.com/MechFroG88/PyMIFE
  experiments: [pymife-ddh]
rabe:
  title: rabe
  kind: misc
  url: https://github.com/Fraunhofer-AISEC/rabe
  experiments: [rabe-fame]
tfhe-ntt:
  title: tfhe-ntt
  kind: misc
  url: https://github.com/zama-ai/tfhe-rs
  experiments: [tfhe-ntt]
