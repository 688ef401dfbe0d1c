//! Running programs apart from the terminal.

use std::process::{Command, Stdio};

use anyhow::Result;
use querent_config::folders;

use crate::web_folder;

/// A command that runs this program detached, so that it survives the asker's process group.
pub fn command(args: &[&str]) -> Result<Command> {
    let mut command = Command::new(folders::binary()?);
    command.args(args).current_dir(web_folder::create()?);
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
