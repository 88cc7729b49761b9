//! Truth, evidence and citation tables.

use std::fs;

use anyhow::Result;
use litmine::truth::{self, Options, Rows, Source};

use crate::support::{data, run};

fn with_file<T>(content: &str, read: impl FnOnce(&std::path::Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.txt");
    fs::write(&path, content).unwrap();
    read(&path)
}

fn read(content: &str) -> Rows {
    with_file(content, |path| truth::read(path, &Options::default())).unwrap()
}

/// Each row as `genes > diseases`.
fn shown(rows: &Rows) -> Vec<String> {
    rows.rows
        .iter()
        .map(|row| format!("{} > {}", row.gene.join("|"), row.disease.join("|")))
        .collect()
}

#[test]
fn omim_loses_its_marked_entries_unless_asked() {
    let map = "# Generated\n# Chromosome\tMIM Number\tGene Symbols\tApproved Symbol\tEntrez Gene ID\tPhenotypes\n\
        chr1\t600001\tOLD1, X\tAB1\t11\tGout 2, early, 100001 (3), Autosomal recessive; {Cysts}, 100002 (3); ?Rash (2); [Tall] (3); Itch (1)\n\
        chr1\t600002\tCD2\t\t\t\n# The end\n";
    let rows = read(map);
    assert_eq!(
        shown(&rows),
        [
            "11|AB1|OMIM:600001|OLD1 > OMIM:100001|Gout 2, early|Gout 2|Gout",
            "11|AB1|OMIM:600001|OLD1 > Itch"
        ]
    );
    assert_eq!(
        Vec::from_iter(rows.filtered),
        [("no phenotype", 1), ("non-disease", 1), ("provisional", 1), ("susceptibility", 1)]
    );
    let all =
        with_file(map, |path| truth::read(path, &Options { all_omim: true, ..Options::default() }));
    assert_eq!(all.unwrap().rows[1].disease, ["OMIM:100002", "Cysts"]);

    let bare = read("Gout, 100001 (3)|AB1, X|600001|1p1\n{Cysts} (3)   AB1 600001  1p1\n");
    assert_eq!(
        (bare.source, shown(&bare)),
        (Source::MorbidMap, vec!["OMIM:600001|AB1 > OMIM:100001|Gout".to_owned()])
    );
    let ncbi = read(
        "#MIM number\tGeneID\ttype\tSource\tMedGenCUI\tComment\n100001\t11\tphenotype\t GeneMap\tC01\t-\n\
        100002\t11\tphenotype\t-\t-\tquestion\n600001\t11\tgene\t-\t-\t-\n",
    );
    assert_eq!(shown(&ncbi), ["11 > OMIM:100001|UMLS:C01"]);
}

#[test]
fn gwas_lists_give_a_row_for_each_gene_and_trait() {
    let rows = read(
        "DATE ADDED TO CATALOG\tDATE\tDISEASE/TRAIT\tREPORTED GENE(S)\tMAPPED_GENE\tP-VALUE\tMAPPED_TRAIT\tMAPPED_TRAIT_URI\n\
        2020-01-01\t23-Jul-2014\t\"Gout\" flares\tNR\tHLA-X1 - AB1; AB1\t2E-9\tgout\thttp://x/EFO_1\n\
        2020-01-01\t2015-01-02\tBoth\tCD2\tNo mapped genes\t1E-6\tgout, rash\thttp://x/EFO_1, http://x/HP_2\n\
        2020-01-01\t2015-01-02\tGout\tintergenic\t\t1E-6\t\t\n",
    );
    assert_eq!(
        shown(&rows),
        [
            "HLA-X1 > EFO:1|gout|\"Gout\" flares",
            "AB1 > EFO:1|gout|\"Gout\" flares",
            "CD2 > EFO:1|gout",
            "CD2 > HP:2|rash"
        ]
    );
    assert_eq!(
        (rows.rows[0].year, rows.rows[0].value, rows.filtered["no gene"]),
        (Some(2014), Some(2e-9), 1)
    );
}

#[test]
fn ensembl_reads_alike_from_biomart_rest_and_the_dump() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("phenotype.txt", "1\t\\N\t\\N\tGout\t1\n"),
        ("phenotype_feature.txt", "7\t1\t1\t4\tVariation\trs1\t1\n8\t1\t1\t\\N\tGene\tENSG1\t0\n"),
        ("phenotype_feature_attrib.txt", "7\t13\tAB1,CD2\n7\t15\t1e-8\n"),
        ("study.txt", "3\t1\tx\ttwo\\\nlines\t\\N\t\\N\n4\t1\tx\tx\tx\tPMID:5\n"),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    for rows in [
        truth::read(folder.path(), &Options::default()).unwrap(),
        read(
            "Variant name\tGene stable ID\tAssociated gene with phenotype\tPhenotype description\tP value\tStudy External Reference\nrs1\tENSG9\tAB1,CD2\tGout\t1e-8\tPMID:5\n[success]\n",
        ),
        read(
            r#"[{"description": "Gout", "Variation": "rs1", "attributes": {"associated_gene": "AB1,CD2", "p_value": "1e-8", "external_reference": "PMID:5"}}]"#,
        ),
    ] {
        assert_eq!(shown(&rows), ["AB1 > Gout", "CD2 > Gout"]);
        assert_eq!((rows.rows[1].value, rows.rows[1].pmid), (Some(1e-8), Some(5)));
    }
}

#[test]
fn a_gene_table_can_be_filtered() {
    let options = Options {
        min_value: Some(1.0),
        conditions: vec![("tissue".into(), "liver".into())],
        ..Options::default()
    };
    let table = "Gene;Tissue;Value\nENSG1.4;Liver;1,5\nAB1;skin;9\nCD2;liver;0,5\n";
    let rows = with_file(table, |path| truth::read(path, &options)).unwrap();
    assert_eq!(
        (shown(&rows), rows.has_diseases, rows.rows[0].value),
        (vec!["ENSG1 > ".to_owned()], false, Some(1.5))
    );
    assert_eq!(rows.filtered.values().sum::<u64>(), 2);
    assert_eq!(
        shown(&read("gene,disease,score,label\nAB1,gout,strong,1\nCD2,gout,weak,0\n")),
        ["AB1 > gout"]
    );
}

#[test]
fn the_command_accounts_for_every_row() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str, content: &str| {
        fs::write(folder.path().join(name), content).unwrap();
        folder.path().join(name)
    };
    let genes = path("genes.tsv", "hgnc_id\tsymbol\tname\tentrez_id\nHGNC:1\tAB1\tabc one\t11\n");
    let diseases = path(
        "d.obo",
        "format-version: 1.2\n\n[Term]\nid: X:1\nname: gout\nxref: Orphanet:5\n\n[Term]\nid: X:2\nname: early gout\nxref: Orphanet:5\nis_a: X:1\n",
    );
    let table = path(
        "t.csv",
        "Gene,Disease,Year\n11,ORPHA:5,2003\nab1,Gout,2001\n9-Sep,gout,\nAB1,rash,\n",
    );
    let output = run(&[
        &"truth",
        &table,
        &"--genes",
        &genes,
        &"--diseases",
        &diseases,
        &"--unmapped",
        &"--format=tsv",
    ]);
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "line\treason\tgene\tdisease\n4\tgene turned into a date by a spreadsheet\t9-Sep\tgout\n5\tunknown disease\tAB1\trash\n"
    );
    let account = String::from_utf8(output.stderr).unwrap();
    assert!(account.contains("2 rows mapped (1 distinct pairs); 2 unmapped"), "{account}");
}

#[test]
fn edge_lists_need_no_header_and_count_what_they_skip() {
    let edges = |content| {
        with_file(content, |path| {
            let mut edges = truth::citations(path)?;
            Ok::<_, anyhow::Error>((edges.by_ref().collect::<Result<Vec<_>>>()?, edges.skipped()))
        })
    };
    for content in [
        "citing,referenced\n1,2\n0,9\n1,3\n",
        "# edges\n1 2\n1 3\n9 0",
        "pmid,year,references\n1,2001,2 3\n4,2001,\n",
    ] {
        assert_eq!(edges(content).unwrap(), (vec![(1, 2), (1, 3)], 1), "{content}");
    }
    assert!(
        edges("cited\tciting\n1\t2\nx\t3\n")
            .unwrap_err()
            .to_string()
            .ends_with(":3: \"x\" is not a PMID")
    );
}

#[test]
#[ignore = "needs LITMINE_DATA"]
fn every_real_table_loads() {
    let read = |path: &str| truth::read(&data(path), &Options::default()).unwrap();
    let omim = read("truth/mim2gene_medgen");
    let pairs: std::collections::HashSet<_> =
        omim.rows.iter().map(|row| (&row.gene, &row.disease[0])).collect();
    assert_eq!(pairs.len(), 6295);
    for (path, rows) in [
        ("truth/disgenet_v3_curated_gene_disease_associations.txt.gz", 26_522),
        ("truth/disgenet_v6_curated_gene_disease_associations.tsv.gz", 81_746),
        ("truth/genemap2.sample.txt", 210),
        ("truth/genes_to_disease.txt.gz", 15_573),
        ("truth/morbidmap.sample.txt", 1),
        ("truth/phenotype.hpoa.gz", 12_687),
        ("genetics/GTEx_v7_gene_median_tpm.sample.gct", 1),
        ("genetics/ensembl_variation.sample", 3),
        ("genetics/gwas_catalog_v1.0.1-downloaded_2015-06-08.tsv.gz", 131_263),
        ("genetics/gwas_catalog_v1.0.2.sample.tsv", 27),
        ("genetics/gwas_catalog_v1.0.2_2020-04-30_50k.REBUILT.tsv.gz", 86_448),
        ("genetics/hpa_rna_tissue.sample.tsv", 9),
    ] {
        assert_eq!(read(path).rows.len(), rows, "{path}");
    }
    let edges = truth::citations(&data("formats/citations/pubmed-diabetes-cites.tsv")).unwrap();
    assert_eq!(edges.map(Result::unwrap).count(), 44_338);
}
