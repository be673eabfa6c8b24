//! What cargo knows about a package, and which of its targets is built.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Node, NodeDep};

use super::cargo::cannot_run;
use crate::Error;

/// The kinds of target that can run on a GPU.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `src/lib.rs`.
    Library,
    /// One with `fn main`.
    Binary,
    /// A file in `tests`.
    Integration,
}

/// One crate of a package.
#[derive(Clone, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    /// What it is.
    pub kind: Kind,
    /// Cargo's name for it.
    pub name: String,
    /// Its first file.
    pub root: PathBuf,
    /// Whether it is built as a program that runs its `#[test]`s.
    pub is_test: bool,
}

impl Target {
    /// That of a package which the builder has written.
    pub(crate) fn library() -> Target {
        Target {
            kind: Kind::Library,
            name: String::new(),
            root: PathBuf::new(),
            is_test: false,
        }
    }

    fn of(target: &cargo_metadata::Target) -> Option<Target> {
        let kind = match () {
            _ if target.is_bin() => Kind::Binary,
            _ if target.is_test() => Kind::Integration,
            _ if target
                .kind
                .iter()
                .any(|kind| kind.to_string().ends_with("lib")) =>
            {
                Kind::Library
            }
            _ => return None,
        };
        Some(Target {
            kind,
            name: target.name.clone(),
            root: target.src_path.clone().into(),
            is_test: false,
        })
    }

    /// Whether cargo's message is about it.
    pub(crate) fn is_built_as(&self, artifact: &cargo_metadata::Artifact) -> bool {
        let is_it = |built: Target| {
            built.kind == self.kind && (self.kind == Kind::Library || built.name == self.name)
        };
        artifact.profile.test == self.is_test && Target::of(&artifact.target).is_some_and(is_it)
    }

    /// The flag that selects it.
    pub(crate) fn flag(&self) -> String {
        match self.kind {
            Kind::Library => "--lib".into(),
            Kind::Binary => format!("--bin={}", self.name),
            Kind::Integration => format!("--test={}", self.name),
        }
    }

    fn mentions(&self, text: &str) -> bool {
        fs::read_to_string(&self.root).is_ok_and(|source| source.contains(text))
    }

    /// The text of all Rust files in its folder.
    fn sources(&self) -> String {
        read_rust(&self.root.with_file_name(""))
    }

    /// If not, only the compiler can tell.
    pub(crate) fn surely_needs_std(&self) -> bool {
        self.kind != Kind::Library || self.is_test || !self.mentions("no_std")
    }
}

pub struct Package {
    dir: PathBuf,
    own: cargo_metadata::Package,
    pub target_dir: PathBuf,
    pub workspace: PathBuf,
}

fn refusal(dir: &Path, reason: &str) -> Error {
    Error::NotACrate {
        path: dir.to_owned(),
        reason: reason.to_owned(),
    }
}

impl Package {
    pub fn describe(cargo: Command, dir: &Path) -> Result<Package, Error> {
        let metadata = ask(cargo, &["--no-deps"], dir)?;
        let manifest = dir.join("Cargo.toml");
        let own = (metadata.packages.into_iter())
            .find(|package| package.manifest_path == manifest)
            .ok_or_else(|| refusal(dir, "it is a workspace; name the folder of one member"))?;
        Ok(Package {
            dir: dir.to_owned(),
            own,
            target_dir: metadata.target_directory.into(),
            workspace: metadata.workspace_root.into(),
        })
    }

    /// As cargo's profiles name it.
    pub fn spec(&self) -> String {
        spec(&self.own)
    }

    fn targets(&self, kind: Kind) -> impl Iterator<Item = Target> {
        (self.own.targets.iter().filter_map(Target::of)).filter(move |target| target.kind == kind)
    }

    fn depends_on(&self, name: &str) -> bool {
        (self.own.dependencies.iter())
            .any(|each| each.name == name && each.kind == DependencyKind::Normal)
    }

    /// Its name for wavelibc, if it always depends on that.
    pub fn wavelibc(&self) -> Option<String> {
        let is_it = |each: &&cargo_metadata::Dependency| {
            each.name == "wavelibc"
                && each.kind == DependencyKind::Normal
                && each.target.is_none()
                && !each.optional
        };
        let library = self.own.dependencies.iter().find(is_it)?;
        Some(
            library
                .rename
                .as_ref()
                .unwrap_or(&library.name)
                .replace('-', "_"),
        )
    }

    /// The named program, else a library that may have kernels, else what `cargo run` would choose.
    pub fn choose(&self, program: Option<&str>) -> Result<Target, Error> {
        let programs = Vec::from_iter(self.targets(Kind::Binary));
        let has_kernels = |library: &Target| {
            programs.is_empty() || self.depends_on("wavelibc") || library.mentions("abi_")
        };
        if let Some(library) = self
            .targets(Kind::Library)
            .find(|each| program.is_none() && has_kernels(each))
        {
            return Ok(library);
        }
        let names = Vec::from_iter(programs.iter().map(|each| &*each.name)).join(", ");
        let reason = match (program.or(self.own.default_run.as_deref()), &programs[..]) {
            (None, _) if self.depends_on("wavelibc-host") => {
                "it is a host program, for `cargo run`; name the folder of its kernels".to_owned()
            }
            (None, [only]) => return Ok(only.clone()),
            (None, []) => "it has no library and no program; kernels go in src/lib.rs".to_owned(),
            (None, _) => format!("it has several programs; choose one with --bin: {names}"),
            (Some(name), _) => match programs.iter().find(|each| each.name == name) {
                Some(found) => return Ok(found.clone()),
                None => format!("it has no program named {name}; there are: {names}"),
            },
        };
        Err(refusal(&self.dir, &reason))
    }

    /// What `cargo test` would run with these features, in its order. A host program's tests are the CPU's.
    pub fn test_programs(&self, features: &[String], has_defaults: bool) -> Vec<Target> {
        let mut enabled = features.to_vec();
        enabled.extend(has_defaults.then(|| "default".into()));
        for at in 0.. {
            let Some(feature) = enabled.get(at) else {
                break;
            };
            let implied = self.own.features.get(feature).into_iter().flatten();
            enabled.extend(Vec::from_iter(
                implied.filter(|each| !enabled.contains(each)).cloned(),
            ));
        }
        let is_tested = |target: &&cargo_metadata::Target| {
            target.test
                && target
                    .required_features
                    .iter()
                    .all(|each| enabled.contains(each))
        };
        let tested = self
            .own
            .targets
            .iter()
            .filter(is_tested)
            .filter_map(Target::of);
        let tested = tested
            .filter(|target| target.kind == Kind::Library || !self.depends_on("wavelibc-host"));
        let mut all = Vec::from_iter(tested.map(|target| Target {
            is_test: true,
            ..target
        }));
        all.sort();
        all
    }

    /// The packages that only dev-dependencies lead to which this target never names, such as those of
    /// benchmarks. Cargo builds them all the same, and many cannot be built for a GPU.
    pub fn unused_by(
        &self,
        target: &Target,
        cargo: Command,
        triple: &str,
    ) -> Result<Vec<String>, Error> {
        if self
            .own
            .dependencies
            .iter()
            .all(|each| each.kind != DependencyKind::Development)
        {
            return Ok(Vec::new());
        }
        let metadata = ask(
            cargo,
            &["--all-features", "--filter-platform", triple],
            &self.dir,
        )?;
        let (nodes, text) = (
            metadata.resolve.iter().flat_map(|graph| &graph.nodes),
            target.sources(),
        );
        let words = HashSet::<&str>::from_iter(
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'),
        );
        let reach = |follows: &dyn Fn(&Node, &NodeDep) -> bool| {
            let (mut found, mut pending) = (HashSet::new(), vec![&self.own.id]);
            while let Some(id) = pending.pop() {
                for node in nodes
                    .clone()
                    .filter(|node| node.id == *id && found.insert(id))
                {
                    pending.extend(
                        node.deps
                            .iter()
                            .filter(|each| follows(node, each))
                            .map(|each| &each.pkg),
                    );
                }
            }
            found
        };
        let is_normal = |each: &NodeDep| {
            each.dep_kinds
                .iter()
                .any(|it| it.kind != DependencyKind::Development)
        };
        let all = reach(&|node, each| is_normal(each) || node.id == self.own.id);
        let used = reach(&|node, each| {
            is_normal(each) || node.id == self.own.id && words.contains(&*each.name)
        });
        let unused = all.difference(&used).map(|&id| &metadata[id]);
        let mut names = Vec::from_iter(unused.map(spec).filter(|name| *name != self.spec()));
        names.sort();
        Ok(names)
    }

    /// Whether it is a `no_std` library whose tests can only be wavelibc's, and so need no `std`.
    pub fn has_only_kernel_tests(&self) -> bool {
        let is_plain = |library: Target| {
            library.mentions("#![no_std]") && !library.sources().contains("#[test]")
        };
        let is_for_tests = |each: &cargo_metadata::Dependency| {
            each.kind == DependencyKind::Development && each.target.is_none()
        };
        self.depends_on("wavelibc")
            && !self.own.dependencies.iter().any(is_for_tests)
            && self.targets(Kind::Integration).next().is_none()
            && self.targets(Kind::Library).any(is_plain)
    }
}

fn spec(package: &cargo_metadata::Package) -> String {
    format!("{}@{}", package.name, package.version)
}

fn read_rust(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) if !path.ends_with("target") => entries
            .flatten()
            .map(|entry| read_rust(&entry.path()))
            .collect(),
        _ if path.extension().is_some_and(|extension| extension == "rs") => {
            fs::read_to_string(path).unwrap_or_default()
        }
        _ => String::new(),
    }
}

fn ask(mut cargo: Command, flags: &[&str], dir: &Path) -> Result<Metadata, Error> {
    let output = cargo
        .args(["metadata", "--format-version=1", "--color=never"])
        .args(flags)
        .output()
        .map_err(cannot_run)?;
    if !output.status.success() {
        let text = String::from_utf8_lossy(&output.stderr);
        let words: Vec<&str> = text.split_whitespace().collect();
        return Err(refusal(dir, words.join(" ").trim_start_matches("error: ")));
    }
    MetadataCommand::parse(String::from_utf8_lossy(&output.stdout))
        .map_err(|cause| Error::Toolchain(format!("cannot read cargo's metadata: {cause}")))
}
