//! Saving a plan in the asker's project.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use querent_core::live::{plan_document, plan_name};
use querent_core::{Interview, LoggedEvent, Millis};
use querent_system::{OrLog, clock, files};

use crate::error::{Error, Result};

/// `log` is every event of the interview.
pub fn save(
    body: &str,
    project: &Path,
    interview: &Interview,
    log: &[LoggedEvent],
    now: Millis,
) -> Result<PathBuf> {
    let refusal = |why| Error::Plan { folder: project.to_owned(), cause: io::Error::other(why) };
    if !project.is_dir() {
        return Err(refusal("that folder is gone"));
    }
    let folder =
        folder_in(project).ok_or_else(|| refusal("both docs/plans and plans lead out of it"))?;
    let project = project.file_name().unwrap_or_default().to_string_lossy();
    let name = plan_name(&project, &clock::date(now), interview);
    save_new(&folder, &name, &plan_document(body, interview, log))
        .map_err(|cause| Error::Plan { folder, cause })
}

/// A cloned project can link these folders to anywhere, so one that leads out of it is passed over.
fn folder_in(project: &Path) -> Option<PathBuf> {
    let resolved = |path: &Path| {
        path.ancestors().find(|it| it.symlink_metadata().is_ok())?.canonicalize().ok()
    };
    let root = resolved(project)?;
    let mut usual = vec![project.join("docs").join("plans"), project.join("plans")];
    usual.retain(|folder| resolved(folder).is_some_and(|it| it.starts_with(&root)));
    usual.iter().find(|folder| folder.is_dir()).or(usual.first()).cloned()
}

fn save_new(folder: &Path, name: &str, contents: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut path = folder.join(format!("{name}.md"));
    for next in 2.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{name}-{next}.md"));
            }
            created => {
                let mut file = created?;
                let written = file.write_all(contents.as_bytes()).and_then(|()| file.sync_all());
                written.inspect_err(|_| {
                    files::remove(&path).or_log("delete half a plan");
                })?;
                break;
            }
        }
    }
    Ok(path)
}
