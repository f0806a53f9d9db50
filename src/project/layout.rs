//! What a file is for, as told by its place: in a chart, or listed by a kustomization.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::analysis::{Listing, Role, Skip, kustomization_entries, skip_by_name};
use crate::files::{Input, absolute, read_file};

const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What kustomizations say of each file that they list, by its absolute path.
type Listings = FxHashMap<PathBuf, Listing>;

pub(super) struct Layout {
    /// The folders of the kustomizations among the inputs, which may list a file anywhere.
    kustomized: Vec<PathBuf>,
    listed_by_inputs: OnceLock<Listings>,
    is_working_in_templates: bool,
    by_folder: Mutex<FxHashMap<PathBuf, Arc<Folder>>>,
}

struct Folder {
    kustomization: Option<Listings>,
    is_repository_root: bool,
}

impl Layout {
    pub fn new(inputs: &[Input]) -> Self {
        let is_kustomization = |path: &&Path| KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name));
        let kustomizations = inputs.iter().map(|input| input.path.as_path()).filter(is_kustomization);
        let kustomized = kustomizations.filter_map(|path| Some(absolute(path).parent()?.into())).collect();
        let is_working_in_templates = is_in_chart_templates(&absolute(Path::new(".")));
        Self {
            kustomized,
            is_working_in_templates,
            listed_by_inputs: OnceLock::new(),
            by_folder: Mutex::default(),
        }
    }

    /// The role, as far as it can be told without reading any file.
    pub fn evident_role(&self, input: &Input) -> Role {
        if input.is_stdin() {
            Role::Named
        } else if self.is_chart_template(&input.path) {
            Role::Skipped(Skip::ChartTemplate)
        } else {
            match skip_by_name(&input.path) {
                Some(why) => Role::Likely(why),
                None if input.is_named => Role::Named,
                None => Role::Likely(Skip::NotManifest),
            }
        }
    }

    fn is_chart_template(&self, path: &Path) -> bool {
        let is_from_here = || path.is_relative() && !path.starts_with("..");
        (self.is_working_in_templates && is_from_here())
            || (path.to_string_lossy().contains("templates") && is_in_chart_templates(path))
    }

    pub fn role(&self, input: &Input) -> Role {
        let evident = self.evident_role(input);
        if input.is_stdin() || matches!(evident, Role::Skipped(_)) {
            return evident;
        }
        match self.listing(&absolute(&input.path)) {
            Some(Listing::Patch) => Role::Patch,
            Some(Listing::Data) => Role::Skipped(Skip::KustomizeInput),
            Some(Listing::Resource) | None => evident,
        }
    }

    fn listing(&self, path: &Path) -> Option<Listing> {
        let by_inputs = self.listed_by_inputs.get_or_init(|| {
            let folders = self.kustomized.iter().map(|folder| self.folder(folder));
            gather(folders.flat_map(|folder| folder.kustomization.clone().unwrap_or_default()))
        });
        let mut listing = by_inputs.get(path).copied();
        let mut is_called_patch = false;
        for around in path.ancestors().skip(1) {
            let folder = self.folder(around);
            if let Some(listings) = &folder.kustomization {
                listing = listing.max(listings.get(path).copied());
                is_called_patch |= path.strip_prefix(around).is_ok_and(has_patch_in_name);
            }
            if folder.is_repository_root {
                break;
            }
        }
        // Scaffolds come with optional patches that their kustomization lists only in a comment.
        listing.or(is_called_patch.then_some(Listing::Patch))
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let known = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = known().get(path) {
            return folder.clone();
        }
        let candidates = KUSTOMIZATION_NAMES.iter().map(|name| path.join(name));
        let contents = candidates.filter(|file| file.is_file()).find_map(|file| read_file(&file).ok());
        let kustomization = contents.map(|contents| {
            let entries = kustomization_entries(&contents.text).into_iter();
            gather(entries.map(|(file, listing)| (absolute(&path.join(file)), listing)))
        });
        let folder = Arc::new(Folder { kustomization, is_repository_root: path.join(".git").exists() });
        known().insert(path.into(), folder.clone());
        folder
    }
}

fn gather(entries: impl Iterator<Item = (PathBuf, Listing)>) -> Listings {
    let mut listings = Listings::default();
    for (path, listing) in entries {
        let kept = listings.entry(path).or_insert(listing);
        *kept = listing.max(*kept);
    }
    listings
}

fn has_patch_in_name(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| matches!(word, "patch" | "patches"))
}

fn is_in_chart_templates(path: &Path) -> bool {
    let mut folders = path.ancestors().filter(|folder| folder.ends_with("templates"));
    folders.any(|folder| folder.with_file_name("Chart.yaml").is_file())
}
