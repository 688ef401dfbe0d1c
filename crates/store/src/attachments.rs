//! Copies of attached images. The originals are often screenshots that the system soon deletes.

use std::path::PathBuf;

use crate::{Result, Store, digest, private_folder};

impl Store {
    /// Keeps an image with its interview and returns where. `None` if this store has no folder.
    pub fn keep_image(
        &self,
        interview: &str,
        name: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<Option<PathBuf>> {
        let Some(home) = &self.folder else { return Ok(None) };
        let folder = home.join("attachments").join(interview).join(&digest(bytes)[..8]);
        private_folder(&folder)?;
        // The path goes to an agent, which may well put it in a shell command.
        let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
        let name: String = name.chars().take(60).map(safe).collect();
        let path = folder.join(format!("{name}.{extension}"));
        let mut file = std::fs::File::create(&path)?;
        std::io::Write::write_all(&mut file, bytes)?;
        file.sync_all()?;
        Ok(Some(std::path::absolute(path)?))
    }
}
