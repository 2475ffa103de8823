"""The English cues. Commas part phrases, `(a|b)` gives alternatives, and the longest phrase at a place wins.

Words of up to three capitals match as written, so that "NO" and "OR" are no negation and no conjunction.
"""

from biomarker_miner.evidence import flags as f

_BE = "(is|are|was|were|be|been)"
_VERY = "(|significantly |markedly |statistically )"
_MORE = "(increased|increases|increase|increasing|higher|high|greater|elevated|raised|raises|excess|doubled)"
_LESS = "(decreased|decreases|decrease|decreasing|lower|low|reduced|reduces|reduce|lowered|lowers|less)"
_CHANCE = "(|the |a )(risk|risks|odds|incidence|likelihood|susceptibility|hazard)"
_FATE = "(|overall |disease free |progression free |patient |clinical )(survival|prognosis|outcome|outcomes|OS|PFS|DFS)"
_COURSE = "(death|mortality|recurrence|relapse|progression|metastasis|severity|severe|outcome|outcomes|decline)"
_PEOPLE = (
    "(patients|subjects|participants|individuals|adults|children|adolescents|women|men|people|persons|those|cases)"
)
_STUDY = (
    "(investigate|examine|evaluate|assess|determine|explore|test|study|compare|analyze|analyse|measure|clarify|"
    "elucidate|identify|characterize|characterise|quantify|estimate|verify|validate|replicate)"
)
_STUDIED = (
    "(investigated|examined|evaluated|assessed|determined|explored|tested|studied|compared|analyzed|analysed|measured|"
    "quantified|estimated|assayed|genotyped|collected|recorded|calculated|performed|conducted|used|obtained|screened|"
    "recruited|enrolled|included|defined|monitored|reviewed|discussed|sequenced|divided|classified|stratified|applied)"
)
_RAISE = "(increas|elevat|rais|enhanc|upregulat|up regulat|induc|stimulat|activat|promot|doubl|accumulat)"
_BOOST = "(tripl|potentiat|transactivat|reactivat|stabiliz|stabilis)"
_LOWER = (
    "(decreas|reduc|declin|downregulat|down regulat|attenuat|deplet|halv|inactivat|abrogat|down modulat|downmodulat)"
)
_CURB = "(lower|diminish|suppress|inhibit|impair|repress|blunt|abolish|block)"

GRAMMAR = [
    (f.VERB, "was, were, had, did, could, would, remained, tended, appeared, seemed, underwent"),
    (f.VERB | f.PRESENT, "is, are, has, have, does, do, can, remains, remain, appears, seems, becomes"),
    (f.VERB | f.HEDGE, "may, might, should"),
    (f.BREAK, ";, but, whereas, while, whilst, although, though, yet, however, albeit, because, conversely"),
    (f.BREAK | f.HEDGE, "suggesting, indicating, implying"),
    (f.AND, "and, or, as well as, but also, along with, together with, and / or"),
    (f.PREPOSITION, "in vivo, regarding, concerning, in terms of"),
    (f.PREPOSITION, "in, with, for, to, by, at, on, from, among, between, that, as, after, during, via, through"),
    (
        f.FILLER,
        "of, the, a, an, both, their, its, also, all, be, been, being, mean, median, total, fasting, basal, free, "
        "markedly, strongly, slightly, highly, much, still, only, either, further, independently, consistently, "
        "substantially, greatly, dramatically, significantly, statistically, significant, soluble, /, baseline, "
        "to be, not only, not just, not merely, if not, no doubt, (no|not) (less|more|fewer) than, "
        "high (sensitivity|sensitive), gradually, progressively, rapidly, sharply, including, such as",
    ),
    (
        f.AMOUNT,
        "level(|s), concentration(|s), expression, activity, activities, value(|s), content(|s), amount(|s), "
        "count(|s), frequency, frequencies, distribution(|s), prevalence, profile(|s), "
        "secretion, production, ratio(|s), m RNA, protein(|s), gene(|s), excretion, abundance, score(|s), staining",
    ),
    (f.THAN, "than, compared (with|to), in comparison (with|to), relative to, versus, vs, in contrast to"),
    (
        0,
        "(who|that|which) (did|do|does|were|was|had|have|are|is) (not|no), (high|low) (fat|dose|grade|density|"
        "throughput|resolution|performance|molecular|calorie|carbohydrate|income|quality|frequency), blood (pressure|"
        "flow|vessel|vessels|brain), (lower|upper) (limb|limbs|extremity|body), (glycemic|glycaemic|metabolic|glucose|"
        "weight|disease) control, lean (mass|body), similar (age|to previous|to other|results|findings|manner|"
        "pattern), plasma membrane, "
        "equivalent to (a|an), partly similar, adipose tissue derived, "
        "non (invasive|small|coding|alcoholic|esterified|fasting)",
    ),
]

FINDINGS = [
    (
        f.FINDING | f.UP,
        "twice, above (|the )(normal|median|threshold|cutoff), (forced|enforced|ectopic) expression, "
        "higher, high, highest, greater, larger, (strong|intense) (expression|staining), "
        "at (high|higher|elevated|increased) (levels|concentrations), "
        "more (abundant|common|frequent|prevalent|often|likely), excess, "
        "excessive, elevated, enriched, more highly, highly expressed, strongly expressed, prolonged, supranormal",
    ),
    (
        f.FINDING | f.DOWN,
        "lower, low, lowest, smaller, fewer, less (abundant|common|frequent|prevalent|often|likely), subnormal, "
        "below (|the )(normal|median|threshold|cutoff), undetectable, diminished expression, "
        "weakly expressed, insufficient, at (low|lower|reduced|decreased) (levels|concentrations)",
    ),
    (f.FINDING | f.UP | f.PAST | f.CHANGE, f"{_RAISE}(ed|es), (over|over )expressed, augmented, amplified"),
    (f.FINDING | f.DOWN | f.PAST | f.CHANGE, f"{_LOWER}(ed|es), {_CURB}(ed|s|es), (under|under )expressed, dropped"),
    (f.FINDING | f.UP | f.PAST | f.CHANGE, f"{_BOOST}(ed|es), heightened, boost(ed|s)"),
    (f.FINDING | f.UP | f.CHANGE, f"{_BOOST}(e|ing), augment(|s|ing), overexpress(|es)"),
    (f.FINDING | f.UP | f.VERB, "(exceeded|exceeds|exceed|surpassed) (that|those) (of|in)(| controls)"),
    (f.FINDING | f.VERB, "became"),
    (f.FINDING, "bearing on, track with, (attempt|attempts|efforts) to (replicate|confirm)"),
    (f.REPORT, "and found (it|them|these)"),
    (f.FINDING | f.UP | f.VERB | f.CHANGE, "rose"),
    (f.FINDING | f.DOWN | f.VERB | f.CHANGE, "fell"),
    (f.FINDING | f.UP | f.CHANGE, f"{_RAISE}(e|ing)"),
    (f.FINDING | f.DOWN | f.CHANGE, f"{_LOWER}(e|ing), {_CURB}ing, suppress, inhibit"),
    (
        f.FINDING | f.UP | f.NOUN | f.CHANGE,
        "(increase|increases|rise|elevations) (in|of), elevation, (up|up )regulation, (over|over )expression, "
        "transactivation, reactivation, stabili(z|s)ation, augmentation, hypersecretion, "
        "upregulating, overexpressing, accumulation, amplification, overproduction, induction, activation, enhancement",
    ),
    (
        f.FINDING | f.DOWN | f.NOUN | f.CHANGE,
        "(decrease|decreases|decline|fall|drop|reductions) (in|of), reduction(| in), (down|down )regulation, loss, "
        "repression, degradation, blockade, abrogation, (down|down )modulation, hyposecretion, "
        "inactivation, deficiency, insufficiency, depletion, (under|under )expression, suppression, inhibition",
    ),
    (
        f.FINDING | f.PAST | f.CHANGE,
        "(improv|chang|ameliorat|normaliz|normalis|restor|revers|modulat|alleviat)(ed|es), (alter|affect|worsen)(ed|s)",
    ),
    (f.FINDING | f.CHANGE, "change, improve, improvement(|s), alter, alteration(|s), affect, effect(|s)"),
    (
        f.FINDING | f.PAST,
        "associated, related, linked, correlated, correlates, differed, differs, predicted, predicts, caused, causes, "
        "contributed, contributes, mediated, mediates, regulated, regulates, influenced, influences, conferred, "
        "confers, developed, develop, led to, leads to, resulted in, results in, play(s|ed), drives, reflect(s|ed), "
        "explained, exacerbate(s|d), aggravate(s|d), involved, implicated, accompanied, dysregulated, varied, "
        "characteri(z|s)ed by, presented with, replicated, occurred, underlies, serves",
    ),
    (
        f.FINDING,
        "association(|s), correlation(|s), correlate, relation(|s|ship|ships), link, differ, different, "
        "differentially, "
        "difference(|s), predict, predictor(|s), predictive, (|bio)marker(|s), indicator(|s), determinant(|s), cause, "
        "contribute, contributor, role, influence, impact, abnormal, aberrant, common, frequent, prevalent, "
        "hallmark(|s), "
        "feature(|s), responsible, required, essential, linkage, vary, useful, confer, complication(|s) of, symptom of",
    ),
    (f.FINDING | f.DIRECT | f.PAST, "(positively|directly) (|and significantly )(associated|correlated|related)"),
    (f.FINDING | f.DIRECT | f.PAST, "(associated|correlated|related) (positively|directly)"),
    (f.FINDING | f.DIRECT, "positive (association|correlation|relationship|relation)(|s)"),
    (
        f.FINDING | f.INVERSE | f.PAST,
        "(inversely|negatively) (|and significantly |and independently )(associated|correlated|related|predicted), "
        "(associated|correlated|related) (inversely|negatively), protect(s|ed), prevent(s|ed)",
    ),
    (f.FINDING | f.INVERSE, "(inverse|negative) (association|correlation|relationship|relation)(|s), protective"),
    (f.FINDING | f.DIRECT | f.RISK | f.PAST, f"{_MORE} {_CHANCE}"),
    (f.FINDING | f.INVERSE | f.RISK | f.PAST, f"{_LESS} {_CHANCE}"),
    (
        f.FINDING | f.DIRECT | f.PROGNOSTIC,
        f"(poor|poorer|worse|shorter|short|reduced|decreased|lower|unfavorable|unfavourable|adverse|inferior) {_FATE}, "
        f"{_MORE} (mortality|risk (of|for) {_COURSE})",
    ),
    (
        f.FINDING | f.INVERSE | f.PROGNOSTIC,
        f"(good|better|longer|improved|increased|higher|favorable|favourable|prolonged) {_FATE}, {_LESS} mortality",
    ),
    (
        f.REPORT | f.PAST,
        "found, show(|s|ed|n), reveal(|s|ed), demonstrate(|s|d), observed, identified, confirm(|s|ed), exhibit(|s|ed), "
        "display(|s|ed), indicate(|s|d), suggest(|s|ed), noted, seen, detected, emerged, yielded, proved, conclude(|d)",
    ),
]

NEGATIONS = [
    (f.NOT, "not"),
    (f.NOT | f.WEAK, "no, neither, nor, none, never, nothing, hardly, scarcely, little (or no|evidence|effect|if any)"),
    (
        f.NULL | f.FINDING,
        "(little|limited|insufficient|scant|minimal) (|or no )(association|correlation|difference|change|value|"
        "evidence|support|utility|influence|impact|role), (evenly|similarly) (distributed|expressed)",
    ),
    (
        f.NULL | f.FINDING | f.VERB,
        "(cast|casts|casting|raise|raises|raised) (|serious )(doubt|doubts), (call|calls|called) into question, "
        "(|these )(findings|results|data) (challenge|challenged|question|contradict|dispute|disprove), "
        "(add|adds|added|contributed|contributes|differed|differs|changed|varied) (|very )(little|minimally), "
        f"(can|could) be (excluded|ruled out|dismissed) as, {_BE} (unsuccessful|irrelevant|immaterial|useless), "
        "failed ., (levels|concentrations) (were|remained) (preserved|independent of), "
        f"{_BE} (close to|near) (zero|null), untouched, (offered|conferred|had) (no|little) advantage, "
        f"{_BE} (on a par with|no different), "
        f"{_BE} (much|about|virtually|essentially|almost|nearly|roughly) (the same|equal), (became|was|were) null, "
        f"{_BE} (|a )(poor|weak) (indicator|indicators|biomarker|biomarkers|surrogate|proxy), "
        "(resembled|resemble|matched|mirrored|equaled|equalled) (that|those) (of|in), "
        "(gave|give|yielded|produced) (negative|null) (results|findings), "
        "(was|were|be|proved to be) (a false positive|false positives|a chance finding|due to chance)",
    ),
    (f.NULL | f.FINDING, "(much|about|virtually|essentially|almost|nearly|roughly) the same"),
    (f.NULL | f.FINDING | f.LOST, "failed replication, failed (in|on|at) (|the )(replication|validation)"),
    (f.NOT | f.WEAK, "barely"),
    (f.NOT | f.VERB, "cannot, (did|does|do|was|were|is|are|could|has|have|had|ca)n't, lack(s|ed)"),
    (f.NOT | f.VERB | f.FINDING, f"fail(|s|ed) to(| {_STUDY}), (|was |were |is |are )unable to(| {_STUDY})"),
    (
        f.NOT | f.FINDING,
        "failure to, inability to, (lack|absence) of (|an |any |significant )(association|correlation)",
    ),
    (f.NOT | f.FINDING | f.OWN, "not (|be )(replicated|confirmed|reproduced|supported|replicate|confirm|support)"),
    (
        f.NULL | f.FINDING | f.VERB,
        f"{_BE} (minimal|trivial|marginal|absent|null|lacking|spurious|not evident), (performed|performs) poorly, "
        f"{_BE} (|entirely |fully |largely )(explained|accounted for) (|entirely |fully )by (confounding|chance)",
    ),
    (
        f.NOT | f.FINDING | f.CHANGE,
        "without (|a |any )(|significant |significantly )(affecting|altering|changing|change|changes|effect|effects|"
        "difference|differences|increasing|reducing|increase|association)",
    ),
    (
        f.NULL | f.FINDING,
        "similar, comparable, unchanged, unaltered, unaffected, unrelated, uncorrelated, unassociated, equivalent, "
        "identical, indistinguishable, equal in, equally, alike, the same in, the same between, null (association|"
        f"result|finding|effect)(|s), negligible, (was|were|remained) {_VERY}(normal|stable|constant|the same|equal), "
        "within (|the )(normal|reference) (range|ranges|limits), unlikely, dispensable, uninformative, overlapped, "
        "(poor|weak) (predictor|predictors|marker|discriminator|discrimination), (refute|refutes|refuted), "
        "argue(|s) against, rule(|s|d) out (a|an|any), (no better|little better) than chance, at chance",
    ),
    (
        f.NULL | f.FINDING | f.LOST,
        "(lost|lose|loses|losing) (|its |their )(|statistical )significance, (non|non |in)significant(|ly), "
        "disappeared, vanished, attenuated to (|the )null, (abolished|eliminated|lost|attenuated) (after|by|on|upon) "
        "(|further )(adjustment|adjusting|correction|controlling), (short of|missed|approached|borderline) "
        "(|statistical )significance",
    ),
    (
        f.NOT | f.FINDING | f.LOST,
        "no longer, (not|without|failed to) (reach|reaching|achieve|attain) (|statistical )significance, not (survive|"
        "persist|withstand|hold), not (|remain )(|statistically )significant, but not (after|when|significantly|"
        "independently|(|in |on )(|the )(multivariate|multivariable|adjusted|replication|validation))",
    ),
    (f.EXCEPT | f.NOT, "(but|and|though|although) not, rather than, instead of"),
    (f.EXCEPT, "except(| for), with the exception of, apart from, unlike, other than"),
    (f.ABSENT | f.NOT, "without, (absence|lack) of, negative for"),
    (f.ABSENT | f.NOT | f.ENGINEERED, "lacking"),
    (f.ABSENT, "non, free of, free from"),
    (f.ANAPHOR | f.FINDING, "(this|these|the) (association|difference|relationship|correlation|effect|finding)(|s)"),
    (f.INSIGNIFICANT, "NS, ns, n . s"),
]

STATEMENTS = [
    (
        f.AIM,
        f"aim(|s|ed), objective(|s), purpose, goal, sought, whether, if, hypothesi(s|zed|sed|ze|se), to {_STUDY}, "
        "will, "
        "postulated, speculate(|d), set out, unknown, unclear, uncertain, "
        "inconclusive, equivocal, controversial, inconsistent, conflicting, "
        "little is known, remain(|s) to be, (poorly|incompletely) understood, (further|future) (studies|research), ?",
    ),
    (
        f.AIM | f.NOT,
        f"not (|yet |well |fully )(|been )(|well |fully )(known|clear|understood|established|{_STUDIED})",
    ),
    (f.METHOD | f.VERB, f"{_BE} (|also |then ){_STUDIED}"),
    (
        f.METHOD | f.VERB | f.OWN,
        f"(we|study|review|paper) (|also |then |therefore |further )({_STUDIED}|{_STUDY}|"
        "investigates|examines|evaluates|discuss|discusses|review|summarize|summarizes)",
    ),
    (f.METHOD, "(primary|secondary|main) (outcome|outcomes|endpoint|endpoints|end point|end points)"),
    (
        f.COVARIATE,
        "(adjusted|adjusting|adjustment|adjustments|controlling|controlled|correcting|corrected|correction|accounting|"
        "matched) for, independent(|ly) of, regardless of, irrespective of, despite, matched (by|on), stratified by",
    ),
    (f.EXCLUSION, f"{_BE} (excluded|ineligible), exclusion criteri(a|on), we excluded"),
    (f.ABSENT | f.COVARIATE, "excluding, exclusion of"),
    (
        f.PRIOR,
        "previous(|ly), (prior|earlier|recent|several|many|some|other|epidemiological) (studies|reports|work|"
        "research), "
        "known, reportedly, (growing|accumulating|emerging|increasing|mounting|recent) evidence, well established",
    ),
    (f.PRIOR | f.VERB, "(has|have) (|also |long |recently )been"),
    (f.OWN, "we, our, here, herein, (this|present|current) study, these (results|data|findings), in conclusion"),
    (f.OWN, "(in contrast|contrary) to (|our |the )(previous|earlier|hypothesis), as (|we )hypothesi(z|s)ed"),
    (f.HEDGE, "possibly, possible, potential(|ly), perhaps, probably, putative, trend"),
]

SUBJECTS = [
    (f.CASE, "patient(|s), cases"),
    (f.CASE | f.ENROLLED | f.PREPOSITION, f"{_PEOPLE} (with|having|diagnosed with|suffering from|affected by)"),
    (f.CONTROL, "control(|s), healthy, lean, normal, normal weight, wild type, normoglyc(e|ae)mic, normotensive"),
    (f.CONTROL, "non(diabetic|diabetics|obese|demented|smokers|cancerous), unaffected (individuals|subjects|siblings)"),
    (f.ANIMAL, "mice, mouse, rat(|s), murine, animal(|s), rabbits, dogs, pigs, monkeys, zebrafish"),
    (
        f.CELL,
        "in vitro, cell line(|s), cultured, cell culture(|s), transfected, 3 T 3, hep G 2, he la, HEK, SY 5 Y, "
        "PC 12, MCF, C 2 C 12, organoids, (primary|isolated) (neurons|hepatocytes|adipocytes|islets|astrocytes)",
    ),
    (f.CELL | f.WEAK, "cells, adipocytes, myotubes, hepatocytes, fibroblasts"),
]

ROLES = [
    (
        f.GIVES,
        "(treated|treatment|therapy|pretreatment|pretreated|supplemented|supplementation|injected|infused|incubated|"
        "stimulated|challenged) with, (administration|infusion|injection|injections|dose|doses|supplementation|"
        "ingestion|efficacy|safety) of, receiv(e|ed|ing), taking, took, given, fed, oral, intravenous, subcutaneous, "
        "intranasal, inhaled, exogenous, recombinant, (randomized|randomised|assigned|switched) to, mg (|of), "
        "prescribed",
    ),
    (f.GIVES | f.INDUCED, "induced (by|with)"),
    (
        f.GIVEN | f.INTERVENTION,
        "treatment(|s), therapy, therapies, monotherapy, treated, supplementation, supplement(|s), infusion(|s), "
        "injection(|s), administration, pretreatment, replacement, users, dose(|s), dosing, pump, analog(|s|ue|ues)",
    ),
    (f.GIVEN | f.VERB | f.METHOD, f"{_BE} (administered|given|infused|injected|prescribed|started)"),
    (f.GIVEN | f.INDUCED | f.VERB | f.METHOD, f"{_BE} used to induce"),
    (f.GIVEN | f.INDUCED, "induced, diet(|s), fed, feeding"),
    (f.INTERVENTION, "placebo, intervention(|s), surgery, training, bypass, gastrectomy, administered, from baseline"),
    (f.INTERVENTION, "(after|following) (weight loss|exercise), (caloric|calorie|energy) restriction"),
    (f.ENGINEERED, "knockout(|s), knock (out|down), knockdown, KO, deficient, null, transgenic, silencing, ablation"),
    (
        f.VARIANT,
        "allele(|s), polymorphism(|s), variant(|s), genotype(|s), haplotype(|s), mutation(|s), SNP, snps, rs, carriers",
    ),
    (
        f.DIAGNOSTIC | f.FINDING | f.PAST,
        "distinguish(|ed|es), separated, discriminate(|d|s), differentiate(d|s) (between|patients)",
    ),
    (f.DIAGNOSTIC | f.FINDING, "diagnostic, AUC, auroc, specificity, distinguishing, discriminating, discrimination"),
    (f.DIAGNOSTIC, "diagnosis of, diagnosing, (differential|early|for|the) diagnosis, (early|for|the) detection, ROC"),
    (
        f.DIAGNOSTIC | f.WEAK,
        "(|bio)marker(|s), accuracy, detecting, diagnosis, screening, detection, detect, characteristic, subtype(|s), "
        "fusion(|s), defined by",
    ),
    (f.PROGNOSTIC | f.FINDING, f"prognostic, (predict|predictor of|predictors of) {_COURSE}"),
    (f.PROGNOSTIC | f.FINDING | f.PAST, f"predict(s|ed) {_COURSE}"),
    (f.PROGNOSTIC, "prognosis, survival, mortality, OS, DFS, survivors, nonsurvivors, fatal, died, risk of death"),
    (
        f.PROGNOSTIC | f.WEAK,
        "outcome(|s), recurrence, relapse, progression, death, aggressive(|ness), metastasis, severity, severe, PFS, "
        "conversion, stage, critical, ICU, severely, deterioration, invasion, metastatic, grade, advanced",
    ),
    (
        f.PREDICTIVE,
        "(response|responses|responsiveness|sensitivity|resistance|resistant|respond|responded|sensitive) to, "
        "(|non)responders, (treatment|therapeutic|drug|clinical|therapy) (response|resistance|benefit), "
        "benefit(|ed) from, chemo(resistance|sensitivity), response rate(|s), predictive (|bio)marker(|s)",
    ),
    (f.PREDICTIVE | f.WEAK, "sensitive, resistance, resistant, response, chemotherapy, inhibitor(|s), efficacy"),
    (f.MONITORING, "monitor, monitoring, disease activity, surveillance, track(s|ed), serial"),
    (f.RISK | f.FINDING, "risk factor(|s), susceptibility, predispos(e|es|ed|ing|ition)"),
    (f.RISK, "risk(|s), incident, germline, germ line"),
    (f.RISK | f.WEAK, "incidence, hereditary, familial, inherited, development of, onset of, developing, families"),
]

SPECIMENS = {
    "serum": "serum, sera",
    "plasma": "plasma",
    "blood": "blood, circulating, circulation, pbmc(|s), erythrocyte(|s)",
    "cerebrospinal fluid": "cerebrospinal fluid, CSF",
    "urine": "urine, urinary",
    "saliva": "saliva, salivary",
    "stool": "stool, f(e|ae)cal, f(e|ae)ces",
    "sputum": "sputum",
    "breath": "breath, exhaled",
    "lavage fluid": "bronchoalveolar lavage, BAL, balf",
    "synovial fluid": "synovial fluid",
    "adipose tissue": "adipose(| tissue| tissues)",
    "liver": "liver, hepatic",
    "muscle": "muscle",
    "brain": "brain(|s), hippocampus, hippocampal, cortex, cortical, hypothalamus, hypothalamic",
    "tissue": "tissue(|s), biopsy, biopsies",
}

CUES = [
    *GRAMMAR,
    *FINDINGS,
    *NEGATIONS,
    *STATEMENTS,
    *SUBJECTS,
    *ROLES,
    *((f.SPECIMEN | place << f.SPECIMEN_SHIFT, names) for place, names in enumerate(SPECIMENS.values())),
]
PUNCTUATION = {",": f.COMMA, "(": f.OPEN, "[": f.OPEN, ")": f.CLOSE, "]": f.CLOSE}
