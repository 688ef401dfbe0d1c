use std::env;
use std::process::Command;

fn main() {
    querent_bundle::bundle("pi");
    // Unpacked, they are 2 MiB that every process reads at launch and then counts as its memory.
    if reads_packed_relocations() {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

/// Whether the program is linked with this machine's glibc, and that is 2.36 or newer.
fn reads_packed_relocations() -> bool {
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = target.ends_with("-linux-gnu") && env::var("HOST") == Ok(target);
    is_native && glibc_version().is_some_and(|version| version >= (2, 36))
}

fn glibc_version() -> Option<(u32, u32)> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    let mut numbers = text.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
