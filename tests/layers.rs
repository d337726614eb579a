//! A module imports only from the layers before its own.

use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 10] = [
    &["error"],
    &["limits"],
    &["num"],
    &["kernel", "markov"],
    &["outcome", "rules"],
    &["distribution"],
    &["pool"],
    &["reroll", "design", "game"],
    &["scorecard", "notation", "report"],
    &["guide"],
];

/// The place of a module in the order.
fn rank(module: &str) -> Option<usize> {
    LAYERS.concat().iter().position(|name| *name == module)
}

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| match path.is_dir() {
        true => rust_files(&path),
        false => vec![path],
    });
    files
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .collect()
}

/// A file's code without its comments, which may link to anything.
fn code(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// The first word of every path that follows `root`, looking inside braces.
fn reached<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(root).skip(1) {
        names.extend(words(rest).next());
        let mut depth = 0;
        for (at, symbol) in rest.char_indices() {
            depth += i32::from(symbol == '{') - i32::from(symbol == '}');
            match (depth, symbol) {
                (0, _) => break,
                (1, ',') if !rest[at + 1..].trim_start().starts_with('}') => {
                    names.extend(words(&rest[at..]).next());
                }
                _ => {}
            }
        }
    }
    names
}

/// The module that a name at the crate's root belongs to. `None` for another crate's.
fn home<'a>(name: &'a str, root: &'a str) -> Option<&'a str> {
    let mut exports = root
        .split("pub use ")
        .skip(1)
        .filter_map(|rest| rest.split(';').next());
    let export = exports.find(|export| words(export).any(|word| word == name));
    let module = export.map_or(name, |export| words(export).next().unwrap());
    rank(module).map(|_| module)
}

/// The later modules that a file of `module` uses. It lies `depth` modules below the root.
fn against_the_order<'a>(module: &str, depth: usize, code: &'a str, root: &'a str) -> Vec<&'a str> {
    let names = [
        reached(code, "crate::"),
        reached(code, &"super::".repeat(depth)),
    ];
    let used = names
        .concat()
        .into_iter()
        .filter_map(|name| home(name, root));
    used.filter(|used| rank(used) > rank(module)).collect()
}

/// Every file but `lib.rs`, with its module and its depth.
fn files() -> Vec<(PathBuf, String, usize)> {
    let files = rust_files(&source())
        .into_iter()
        .filter(|path| !path.ends_with("src/lib.rs"));
    let placed = files.map(|path| {
        let inside = path.strip_prefix(source()).unwrap();
        let module = inside.iter().next().unwrap().to_str().unwrap().to_owned();
        let depth = inside.iter().count() - usize::from(inside.ends_with("mod.rs"));
        (path, module, depth)
    });
    placed.collect()
}

#[test]
fn no_module_imports_against_the_layers() {
    let root = code(&source().join("lib.rs"));
    for (path, module, depth) in files() {
        assert!(rank(&module).is_some(), "{} is in no layer", path.display());
        let code = code(&path);
        let later = against_the_order(&module, depth, &code, &root);
        assert!(later.is_empty(), "{} uses {later:?}", path.display());
    }
}

#[test]
fn an_import_against_the_layers_is_noticed() {
    let root = code(&source().join("lib.rs"));
    let found = |code| against_the_order("kernel", 1, code, &root);
    assert_eq!(
        found("use crate::{Error, limits::{budget, cost}, Pool};"),
        ["pool"]
    );
    assert_eq!(found("let die = crate::d(6);"), ["distribution"]);
    assert_eq!(found("use super::report::Report;"), ["report"]);
    assert!(found("use crate::{Fraction, num::gcd};").is_empty());
}

#[test]
fn only_numbers_and_the_kernel_see_limbs() {
    for (path, module, _) in files() {
        let code = code(&path);
        let sees_limbs =
            words(&code).any(|word| word.ends_with("limbs") || word.ends_with("u64_digits"));
        assert!(
            !sees_limbs || ["num", "kernel"].contains(&&*module),
            "{}",
            path.display()
        );
    }
}
