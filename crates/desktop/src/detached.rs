//! Querent's background processes, and the folder that they work in.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use querent_config::folders;

/// Where the token and the locks are.
pub fn location() -> Result<PathBuf> {
    Ok(folders::data()?.join("web"))
}

/// That folder, created so that only this user can enter it.
pub fn folder() -> Result<PathBuf> {
    let folder = location()?;
    querent_system::files::create_private_folders(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

pub fn lock_file(name: &str) -> Result<std::fs::File> {
    Ok(querent_system::files::private_file()
        .create(true)
        .append(true)
        .read(true)
        .open(folder()?.join(name))?)
}

/// A command that runs this program detached, so that it survives the asker's process group.
pub fn command(args: &[&str]) -> Result<Command> {
    let mut command = Command::new(folders::binary()?);
    command.args(args).current_dir(folder()?);
    command.envs(folders::home()?.map(|home| ("QUERENT_HOME", home)));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const NEW_GROUP_WITHOUT_CONSOLE: u32 = 0x0000_0208;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            NEW_GROUP_WITHOUT_CONSOLE,
        );
    }
    Ok(command)
}

/// Detaches a command from the terminal, so that it neither writes there nor gets its Ctrl+C.
pub fn quiet(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}
