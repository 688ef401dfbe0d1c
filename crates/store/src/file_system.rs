//! What kind of file system a folder is on, as far as SQLite's locks are concerned.

use std::path::Path;

#[derive(Debug, PartialEq)]
pub enum FileSystem {
    Local,
    /// Its locks hold between machines, which share no memory.
    Network,
    /// With its name. This is how a VM or a container is given a folder of its host.
    #[cfg_attr(not(any(target_os = "linux", target_os = "macos")), expect(dead_code))]
    WithoutSharedLocks(&'static str),
}

#[cfg(target_os = "linux")]
impl FileSystem {
    pub fn of(folder: &Path) -> Self {
        let Ok(stats) = nix::sys::statfs::statfs(folder) else { return Self::Local };
        Self::named(stats.filesystem_type().0 as u32, || {
            let device = std::os::unix::fs::MetadataExt::dev(&folder.metadata().ok()?);
            let (major, minor) = (nix::sys::stat::major(device), nix::sys::stat::minor(device));
            let mounts = std::fs::read_to_string("/proc/self/mountinfo").ok()?;
            mount_type(&mounts, &format!("{major}:{minor}"))
        })
    }

    /// By its number in statfs(2). All kinds of FUSE have one number, and differ in the mount's type.
    fn named(magic: u32, mount_type: impl FnOnce() -> Option<String>) -> Self {
        // NFS, SMB, CIFS, SMB2, AFS, Ceph and Lustre.
        const NETWORK: [u32; 7] =
            [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x00c36400, 0x0bd00bd0];
        match magic {
            0x65735546 => match mount_type().as_deref() {
                // A rootless container's own disk, which nothing else has open.
                Some("fuse.fuse-overlayfs") => Self::Local,
                Some("virtiofs") => Self::WithoutSharedLocks("virtiofs"),
                _ => Self::WithoutSharedLocks("FUSE"),
            },
            0x01021997 => Self::WithoutSharedLocks("9p"),
            0x6a656a63 => Self::WithoutSharedLocks("a Docker Desktop share"),
            0x786f4256 => Self::WithoutSharedLocks("a VirtualBox share"),
            _ if NETWORK.contains(&magic) => Self::Network,
            _ => Self::Local,
        }
    }
}

#[cfg(target_os = "linux")]
fn mount_type(mounts: &str, device: &str) -> Option<String> {
    let mount = mounts.lines().find(|line| line.split(' ').nth(2) == Some(device))?;
    Some(mount.split_once(" - ")?.1.split(' ').next()?.to_owned())
}

#[cfg(target_os = "macos")]
impl FileSystem {
    pub fn of(folder: &Path) -> Self {
        let Ok(stats) = nix::sys::statfs::statfs(folder) else { return Self::Local };
        match stats.filesystem_type_name().to_lowercase().as_str() {
            "nfs" | "smbfs" | "afpfs" | "webdav" => Self::Network,
            name if name.contains("fuse") => Self::WithoutSharedLocks("FUSE"),
            name if name.contains("virtiofs") => Self::WithoutSharedLocks("virtiofs"),
            _ => Self::Local,
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
impl FileSystem {
    pub fn of(folder: &Path) -> Self {
        let path = folder.canonicalize().unwrap_or_default();
        if path.to_string_lossy().starts_with(r"\\?\UNC\") { Self::Network } else { Self::Local }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use nix::sys::statfs::{EXT4_SUPER_MAGIC, FUSE_SUPER_MAGIC, NFS_SUPER_MAGIC};

    use super::FileSystem::{self, Local, Network, WithoutSharedLocks};

    #[test]
    fn a_share_is_refused_and_a_containers_own_disk_is_not() {
        let mounts = "\
            30 1 0:41 / / rw,nodev shared:1 - fuse.fuse-overlayfs fuse-overlayfs rw\n\
            31 30 0:42 / /mnt/host rw - virtiofs share rw\n\
            32 30 0:43 / /mnt/my\\040box rw master:2 - fuse.sshfs me@box: rw";
        let fuse = FUSE_SUPER_MAGIC.0 as u32;
        for (magic, device, expected) in [
            (fuse, "0:41", Local),
            (fuse, "0:42", WithoutSharedLocks("virtiofs")),
            (fuse, "0:43", WithoutSharedLocks("FUSE")),
            (fuse, "0:4", WithoutSharedLocks("FUSE")),
            (0x01021997, "0:50", WithoutSharedLocks("9p")),
            (NFS_SUPER_MAGIC.0 as u32, "0:51", Network),
            (EXT4_SUPER_MAGIC.0 as u32, "8:1", Local),
        ] {
            assert_eq!(FileSystem::named(magic, || super::mount_type(mounts, device)), expected);
        }
    }
}
