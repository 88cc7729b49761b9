//! The explorer and its API, over HTTP.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::fixtures::{self, Bench, DEMO, contents};
use crate::server::Server;
use crate::support::fail;

/// The gene and the disease of one of the demo's planted links. The first is published after a
/// hint, and the third never is.
fn planted(place: usize) -> (&'static str, &'static str) {
    let world = &DEMO.literature.world;
    (&world.genes[world.diseases[place].gene].symbol, &world.diseases[place].name)
}

fn column(rows: &[Value], name: &str) -> Vec<Value> {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn small() -> Bench {
    let bench = Bench::new();
    let title = "ZORB1 mutations cause velorian syndrome.";
    bench.build(&[&bench.documents("a.jsonl", &[(1, Some(2001), title)])]);
    bench
}

#[test]
fn the_api_answers_as_the_command_line_does() {
    let (server, (gene, disease)) = (Server::start(&[&DEMO.project]), planted(0));
    let mut rows = server.rows(&format!("/api/disease/{disease}?as_of=2008&novel=true&size=20"));
    for row in &mut rows {
        let years = row.as_object_mut().unwrap().remove("years").unwrap();
        assert_eq!(years.as_array().unwrap().last().unwrap()["year"], 2008);
    }
    let project = &DEMO.project;
    let printed = fixtures::rows(&[
        &"rank",
        project,
        &"--disease",
        &disease,
        &"--as-of",
        &"2008",
        &"--novel",
    ]);
    assert_eq!((rows.len(), rows), (20, printed));
    assert_eq!(
        server.json(&format!("/api/pair/{gene}/{disease}")),
        fixtures::json(&[&"pair", project, &gene, &disease])
    );
}

#[test]
fn suggestions_forgive_slips_and_give_the_preferred_name() {
    let (server, (gene, disease)) = (Server::start(&[&DEMO.project]), planted(0));
    let slip = format!("{}x{}", &disease[..4], &disease[5..]);
    let backwards = disease.split(' ').rev().collect::<Vec<_>>().join(" ");
    for (typed, meant) in [
        (&*slip, disease),
        (&disease[..6], disease),
        (&backwards, disease),
        ("SYN:0000001", disease),
        (&gene.to_lowercase(), gene),
    ] {
        assert_eq!(server.json(&format!("/api/suggest?q={typed}"))[0]["name"], meant, "{typed}");
    }
    assert_eq!(server.json("/api/suggest?q=qqqqqqqq"), json!([]));
    assert_eq!(server.json("/api/suggest?q="), json!([]));

    let bench = small();
    let server = Server::start(&[&bench.project()]);
    let found = json!({"id": "G:1", "name": "ZORB1", "kind": "gene", "synonym": "zorbin kinase", "documents": 1});
    assert_eq!(server.json("/api/suggest?q=zorbin kniase"), json!([found]));
    assert_eq!(server.json("/api/suggest?q=KRAT3")[0]["documents"], 0);
}

#[test]
fn pages_sorting_and_the_download_hold_the_same_rows() {
    let server = Server::start(&[&DEMO.project]);
    let path = format!("/api/disease/{}", planted(0).1);
    let all = server.rows(&format!("{path}?size=500"));
    assert_eq!(server.rows(&format!("{path}?size=7&page=3")), all[14..21]);

    let sorted = server.rows(&format!("{path}?size=500&sort=first_year&order=desc"));
    assert!(sorted.len() == all.len() && sorted.iter().all(|row| all.contains(row)));
    let years: Vec<_> = sorted.iter().map(|row| row["first_year"].as_u64()).collect();
    assert!(years[0].is_some() && years.last().unwrap().is_none());
    assert!(years.is_sorted_by(|a, b| a >= b));

    let csv = server.page(&format!("{path}?format=csv"));
    let genes = csv.lines().skip(1).map(|line| json!(line.split(',').nth(1).unwrap()));
    assert_eq!(genes.collect::<Vec<_>>(), column(&all, "gene"));
}

#[test]
fn the_genetics_filter_keeps_genes_of_the_disease_and_its_phenotypes_from_their_year() {
    let (bench, (gene, disease), (other, _)) = (Bench::new(), planted(0), planted(1));
    let table = format!(
        "gene\tphenotype\tyear\n{gene}\tSYNP:0000001\t2003\n{other}\t{disease}\t2012\n{}\tSYNP:0000009\t2003\n",
        planted(2).0
    );
    let server = Server::start(&[&DEMO.project, &"--genetics", &bench.write("g.tsv", &table)]);
    let genes =
        |more| column(&server.rows(&format!("/api/disease/{disease}?genetics=true{more}")), "gene");
    assert_eq!(genes(""), [gene, other]);
    assert_eq!(genes("&as_of=2011"), [gene]);
    assert!(genes("&as_of=2002").is_empty());
    for gene in [gene, other] {
        let rows = server.rows(&format!("/api/gene/{gene}?genetics=true"));
        assert_eq!(column(&rows, "disease"), [disease]);
    }
    let unknown = bench.write("none.tsv", "gene\tphenotype\nNOPE9\tnothing\n");
    assert!(fail(&[&"serve", &DEMO.project, &"--genetics", &unknown]).contains("has no row"));
}

#[test]
fn every_link_of_every_kind_of_page_leads_somewhere() {
    let server = Server::start(&[&DEMO.project]);
    let ((gene, disease), (hidden_gene, hidden)) = (planted(0), planted(2));
    let mut links = BTreeSet::new();
    for (path, shows) in [
        ("/".to_owned(), "Documents per year"),
        (format!("/search?q={gene}"), gene),
        (format!("/term?q={gene}&as_of=2002&size=1"), "Nearest that year"),
        (format!("/term?q={gene}&as_of=1900"), "enough text"),
        (format!("/disease/{disease}?size=2&page=2"), "3–4 of"),
        (format!("/gene/{gene}?size=2&as_of=2010"), "up to 2010"),
        (format!("/pair/{gene}/{disease}"), &*format!("<mark class=\"gene\">{gene}</mark>")),
        (format!("/pair/{gene}/{disease}"), "Lead time: "),
        (format!("/pair/{hidden_gene}/{hidden}"), "A novel pair"),
        (format!("/gene/{gene}?as_of=1900"), "no document up to 1900"),
    ] {
        let page = server.page(&path);
        assert!(page.contains(shows), "{path} lacks {shows}");
        let urls = page.split("href=\"/").skip(1).map(|rest| rest.split('"').next().unwrap());
        links.extend(urls.map(|url| format!("/{}", url.replace("&#38;", "&"))));
    }
    assert!(links.len() > 50);
    for link in &links {
        server.page(link);
    }
}

/// Checks that `value` has exactly the fields that `schema` describes, each of its type.
fn check(value: &Value, schema: &Value, api: &Value, at: &str) {
    let resolve =
        |it: &Value| it["$ref"].as_str().map_or(it, |to| api.pointer(&to[1..]).unwrap()).clone();
    let schema = resolve(schema);
    let parts = schema["allOf"]
        .as_array()
        .map_or(vec![schema.clone()], |it| it.iter().map(resolve).collect());
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    assert!(parts[0]["type"].to_string().contains(kind), "{at} is {kind}");
    for item in value.as_array().into_iter().flatten() {
        check(item, &schema["items"], api, at);
    }
    let fields: Vec<_> =
        parts.iter().filter_map(|it| it["properties"].as_object()).flatten().collect();
    if let Some(object) = value.as_object().filter(|_| !fields.is_empty()) {
        let described: BTreeSet<_> = fields.iter().map(|it| it.0).collect();
        assert_eq!(object.keys().collect::<BTreeSet<_>>(), described, "{at}");
        fields.iter().for_each(|(name, it)| check(&value[name], it, api, &format!("{at}.{name}")));
    }
}

#[test]
fn the_openapi_description_is_true() {
    let (server, (gene, disease)) = (Server::start(&[&DEMO.project]), planted(0));
    let api = server.json("/api/openapi.json");
    assert_eq!(api["paths"].as_object().unwrap().len(), 6);
    for (pattern, item) in api["paths"].as_object().unwrap() {
        let path = pattern.replace("gene/{id}", "gene/{gene}").replace("{gene}", gene);
        let path = path.replace("{id}", disease).replace("{disease}", disease);
        let parameters = item["get"]["parameters"].as_array().unwrap().iter();
        let parameters = parameters
            .map(|it| it["$ref"].as_str().map_or(it, |to| api.pointer(&to[1..]).unwrap()));
        let described: BTreeSet<_> = parameters
            .filter(|it| it["in"] == "query")
            .map(|it| it["name"].as_str().unwrap())
            .collect();
        let refusal = server.get(&format!("{path}?nonsense=1")).body;
        let known = refusal.split_once("known: ").unwrap().1.split_once(')').unwrap().0;
        assert_eq!(known.split(", ").collect::<BTreeSet<_>>(), described, "{pattern}");

        let query = if described.contains("q") { format!("?q={gene}") } else { String::new() };
        let schema = &item["get"]["responses"]["200"]["content"]["application/json"]["schema"];
        check(&server.json(&format!("{path}{query}")), schema, &api, pattern);
    }
}

#[test]
fn bad_requests_get_their_status_and_their_cause() {
    let bench = small();
    let server = Server::start(&[&bench.project()]);
    for (path, status, cause) in [
        ("/disease/velorain syndrome", 404, "velorian syndrome"),
        ("/pair/ZORB2/D:1", 404, "ZORB1"),
        ("/nowhere", 404, "no such page"),
        ("/gene/ZK77", 400, "VELM2"),
        ("/gene/%FF", 400, "UTF-8"),
        ("/gene/ZORB1?as_of=soon", 400, "as_of must be a whole number"),
        ("/gene/ZORB1?asof=2005", 400, "there is no parameter"),
        ("/gene/ZORB1?as_of=2005&as_of=2006", 400, "given twice"),
        ("/gene/ZORB1?size=501", 400, "from 1 to 500"),
        ("/gene/ZORB1?page=0", 400, "page must be"),
        ("/gene/ZORB1?page=2", 400, "page must be at most 1"),
        ("/gene/ZORB1?by=luck", 400, "by must be one of"),
        ("/gene/ZORB1?sort=1;DROP", 400, "cannot sort by"),
        ("/gene/ZORB1?by=ls&novel=true", 400, "novel pair"),
        ("/gene/ZORB1?corpus=trials", 400, "found: literature"),
        ("/gene/ZORB1?genetics=true", 400, "--genetics"),
        ("/term?q=ZORB1&among=all,genes", 400, "among must be one of"),
        (&format!("/term?q={}", "a".repeat(201)), 400, "at most 200"),
        (&format!("/gene/{}", "a".repeat(201)), 400, "at most 200"),
    ] {
        for (prefix, media_type) in [("", "text/html"), ("/api", "application/json")] {
            let reply = server.get(&format!("{prefix}{path}"));
            assert_eq!(reply.status, status, "{prefix}{path}");
            assert!(
                reply.head.contains(media_type) && reply.body.contains(cause),
                "{}",
                reply.body
            );
        }
    }
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(server.get_as("example.test", "/api/project").status, 403);
    assert_eq!(server.get_as("localhost:9", "/api/project").status, 200);

    let port = server.address.split_once(':').unwrap().1;
    assert!(fail(&[&"serve", &bench.project(), &"--port", &port]).contains("another --port"));
    assert!(fail(&[&"serve", &bench.path("absent")]).contains("not a litmine project"));
}

#[test]
fn text_from_files_and_queries_stays_text() {
    let bench = Bench::new();
    bench.write("genes.tsv", "id\tname\tsynonyms\nG:1/a?b\t=1+<u>'x\";\tZORB1|<u>y\n");
    let title = "ZORB1 causes velorian syndrome <u>now & then.";
    bench.build(&[&bench.documents("a.jsonl", &[(1, Some(2001), title)])]);
    let server = Server::start(&[&bench.project()]);
    let pair = "/pair/G:1%2Fa%3Fb/D:1";
    for path in
        ["/", "/disease/D:1", "/gene/ZORB1", pair, "/search?q=%22%3E%3Cu%3E", "/gene/%3Cu%3E"]
    {
        let reply = server.get(path);
        assert!(reply.body.contains("&#60;u&#62;") && !reply.body.contains("<u>"), "{path}");
        assert!(reply.head.contains("content-security-policy: default-src 'self'"));
    }
    assert!(server.page("/disease/D:1").contains(&format!("href=\"{pair}\"")));
    let download = server.get("/api/gene/ZORB1?format=csv");
    assert!(download.head.contains("filename=\"litmine-1-u-x.csv\""), "{}", download.head);
    assert!(download.body.contains("\n1,\"'=1+<u>'x\"\";\","), "{}", download.body);
}

#[test]
fn it_writes_nothing_and_follows_a_rebuild_only_once_that_is_whole() {
    let bench = small();
    let before = contents(&bench.project());
    let server = Server::start(&[&bench.project()]);
    let seen = || {
        let pair = server.json("/api/pair/ZORB1/D:1");
        (pair["documents"].as_u64().unwrap(), pair["evidence"].as_array().unwrap().len())
    };
    assert_eq!(seen(), (1, 1));
    assert_eq!(contents(&bench.project()), before);

    let more = bench.documents("b.jsonl", &[(2, Some(2002), "ZORB1 and KRAT3 in velorosis.")]);
    std::thread::scope(|scope| {
        let build = scope.spawn(|| bench.build(&[&bench.path("a.jsonl"), &more]));
        while !build.is_finished() {
            assert!([(1, 1), (2, 2)].contains(&seen()));
        }
    });
    assert_eq!(seen(), (2, 2));
    assert_eq!(server.json("/api/suggest?q=kra")[0]["name"], "KRAT3");

    fs::write(bench.project().join("litmine.json"), "{").unwrap();
    assert_eq!(seen(), (2, 2));
}

#[test]
fn reports_are_listed_and_no_other_file_is_served() {
    let bench = small();
    let server = Server::start(&[&bench.project()]);
    fs::create_dir(bench.project().join("reports")).unwrap();
    bench.write("project/reports/roc.html", "<h1>A report</h1>");
    bench.write("project/private.html", "private");
    assert!(server.page("/").contains("href=\"/reports/roc.html\""));
    assert_eq!(server.page("/reports/roc.html"), "<h1>A report</h1>");
    assert_eq!(server.get("/reports/..%2Fprivate.html").status, 404);
}
