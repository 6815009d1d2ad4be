//! Holds the source to the order of `docs/architecture.md`: imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// A module's path from its crate's root, or the segments of a path in the source.
type Segments = Vec<String>;
type Imports = BTreeMap<Segments, BTreeSet<Segments>>;

/// The folders of the `jostle` crate. Each may import only those before it.
const LAYERS: [&str; 10] = [
    "dimension",
    "coordinates",
    "bodies",
    "pairing",
    "frame",
    "query",
    "motion",
    "particles",
    "sync",
    "world",
];

#[derive(Default)]
struct Module {
    /// What each `use` brings in, by the name that it gets.
    aliases: BTreeMap<String, Segments>,
    /// Every path that the file spells out.
    paths: Vec<Segments>,
}

impl Module {
    fn add_use(&mut self, mut path: Segments, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            syn::UseTree::Group(group) => {
                return (group.items.iter()).for_each(|tree| self.add_use(path.clone(), tree));
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        path.push(name.to_string());
        self.aliases.insert(alias.to_string(), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single name is local, or came by a `use`.
        if path.segments.len() > 1 {
            let names = path.segments.iter().map(|step| step.ident.to_string());
            self.paths.push(names.collect());
        }
        visit::visit_path(self, path);
    }

    // `pub(super)` is no import, and in a module of tests `super` is the file itself.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(root: &Path) -> Self {
        let mut this = Self::default();
        this.add_file(root, Vec::new());
        this
    }

    fn add_file(&mut self, file: &Path, name: Segments) {
        let source = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
        for item in &source.items {
            if let syn::Item::Mod(child) = item
                && child.content.is_none()
            {
                let stem = file.with_file_name(child.ident.to_string());
                let files = [stem.with_extension("rs"), stem.join("mod.rs")];
                let child_name = [&name[..], &[child.ident.to_string()]].concat();
                self.add_file(files.iter().find(|file| file.exists()).unwrap(), child_name);
            }
        }
        self.add_source(name, &source);
    }

    fn add_source(&mut self, name: Segments, source: &syn::File) {
        let mut module = Module::default();
        module.visit_file(source);
        self.0.insert(name, module);
    }

    /// The module that defines what `path` names in `from`, through any re-exports. For an item of
    /// another crate it is the module that brought it in, and `None` stands for that.
    fn home_of(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let Some((first, rest)) = path.split_first() else {
            return Some(from.to_vec());
        };
        let child = [from, std::slice::from_ref(first)].concat();
        // A name that is both a module and a function is the function where the path ends.
        let alias = self.0[from].aliases.get(first);
        match first.as_str() {
            "crate" => self.home_of(&[], rest),
            "super" => self.home_of(&from[..from.len() - 1], rest),
            "self" => self.home_of(from, rest),
            _ if self.0.contains_key(&child) && (alias.is_none() || !rest.is_empty()) => {
                self.home_of(&child, rest)
            }
            _ => match alias {
                Some(alias) if self.is_local(from, alias) => {
                    self.home_of(from, &[alias, rest].concat())
                }
                Some(_) => None,
                None => Some(from.to_vec()),
            },
        }
    }

    fn is_local(&self, from: &[String], path: &[String]) -> bool {
        ["crate", "super", "self"].contains(&path[0].as_str())
            || self.0.contains_key(&[from, &path[..1]].concat())
    }

    /// For each file, the other files that it imports.
    fn imports(&self) -> Imports {
        let of = |(name, module): (&Segments, &Module)| {
            let homes = (module.paths.iter()).filter_map(|path| self.home_of(name, path));
            (name.clone(), homes.filter(|home| home != name).collect())
        };
        self.0.iter().map(of).collect()
    }
}

/// The imports that are part of a cycle, of any length.
fn cycles(imports: &Imports) -> Vec<String> {
    let leads_to = |start: &Segments, goal: &Segments| {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![start];
        while let Some(file) = waiting.pop() {
            waiting.extend(imports[file].iter().filter(|&next| seen.insert(next)));
        }
        seen.contains(goal)
    };
    let edges = (imports.iter()).flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    edges
        .filter(|(from, to)| leads_to(to, from))
        .map(|(from, to)| format!("/{} imports /{}", from.join("/"), to.join("/")))
        .collect()
}

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn crate_roots() -> Vec<PathBuf> {
    let crates = fs::read_dir(project().join("crates")).unwrap();
    let others = ["examples/crowd", "benches/peers"].map(|folder| project().join(folder));
    (crates.map(|entry| entry.unwrap().path()).chain(others))
        .flat_map(|folder| ["src/lib.rs", "src/main.rs"].map(|root| folder.join(root)))
        .chain([project().join("benches/engine/main.rs")])
        .filter(|root| root.exists())
        .collect()
}

#[test]
fn no_files_import_each_other() {
    let mut found = Vec::new();
    for root in crate_roots() {
        let cycles = cycles(&Crate::read(&root).imports());
        found.extend(cycles.iter().map(|at| format!("{}: {at}", root.display())));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn no_folder_of_the_world_imports_one_above_it() {
    let imports = Crate::read(&project().join("crates/jostle/src/lib.rs")).imports();
    assert!(
        LAYERS
            .iter()
            .all(|&name| imports.contains_key(&[name.to_owned()][..]))
    );
    // The files beside the folders are shared, and so lie below `bodies`.
    let layer = |file: &Segments| LAYERS.iter().position(|&name| name == file[0]).unwrap_or(0);
    for (file, imported) in imports.iter().filter(|(file, _)| !file.is_empty()) {
        for other in imported {
            assert!(layer(other) <= layer(file), "{file:?} imports {other:?}");
        }
    }
}

#[test]
fn a_cycle_is_seen_through_a_re_export() {
    let mut sample = Crate::default();
    for (name, source) in [
        (vec![], "pub use a::A; pub use b::B; pub use glam::Vec2;"),
        (
            vec!["a".to_owned()],
            "use crate::{B, Vec2}; pub struct A(B);",
        ),
        (vec!["b".to_owned()], "pub struct B(Box<super::a::A>);"),
        (vec!["c".to_owned()], "use crate::A;"),
    ] {
        sample.add_source(name, &syn::parse_file(source).unwrap());
    }
    assert_eq!(
        cycles(&sample.imports()),
        ["/a imports /b", "/b imports /a"]
    );
}
