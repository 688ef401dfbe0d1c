//! For build scripts: bundles TypeScript into `OUT_DIR`, from the npm packages that the crate's
//! `package-lock.json` pins.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Runs `bundle.mjs` of the folder `sources` in `OUT_DIR`, with that folder as its argument.
pub fn bundle(sources: &str) {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo"));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("set by cargo"));
    for input in ["package-lock.json", sources] {
        println!("cargo::rerun-if-changed={input}");
    }
    install_packages(&root, &out);
    // Copied, because Node looks for a script's packages beside the script.
    let script = fs::read(root.join(sources).join("bundle.mjs")).expect("bundle.mjs is readable");
    fs::write(out.join("bundle.mjs"), script).expect("OUT_DIR is writable");
    run(Command::new("node").arg("bundle.mjs").arg(root.join(sources)), &out);
}

/// Installs beside the output, because a build must not write to its sources.
fn install_packages(root: &Path, out: &Path) {
    let lock = fs::read(root.join("package-lock.json")).expect("package-lock.json is readable");
    let installed = out.join("installed-lock.json");
    if fs::read(&installed).is_ok_and(|previous| previous == lock) {
        return;
    }
    for file in ["package.json", "package-lock.json"] {
        let contents = fs::read(root.join(file)).expect("the npm manifests are readable");
        fs::write(out.join(file), contents).expect("OUT_DIR is writable");
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(Command::new(npm).args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit"]), out);
    fs::write(installed, lock).expect("OUT_DIR is writable");
}

fn run(command: &mut Command, folder: &Path) {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.current_dir(folder).output().unwrap_or_else(|error| {
        panic!("building Querent needs Node 20 or newer, but {program} did not start: {error}")
    });
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
}
