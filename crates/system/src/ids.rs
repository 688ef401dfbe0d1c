//! Random ids, digests, and the names of this machine and its user.

/// It has no letters that look alike.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// Short enough to type.
pub fn random_id(length: usize) -> String {
    (0..length).map(|_| char::from(ALPHABET[fastrand::usize(..ALPHABET.len())])).collect()
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    use sha2::Digest;
    hex(&sha2::Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// 128 bits that nobody can guess, in hexadecimal.
pub fn secret() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::getrandom(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Like [`random_id`], for a code that nobody may predict.
pub fn secret_code(length: usize) -> std::io::Result<String> {
    let letter = |number: u32| char::from(ALPHABET[number as usize % ALPHABET.len()]);
    let mut bytes = vec![0; 4 * length];
    getrandom::getrandom(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).map(letter).collect())
}

pub fn machine_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

/// As `user@machine`.
pub fn user_name() -> String {
    let named = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|it| std::env::var(it).ok());
    #[cfg(unix)]
    let named = named.or_else(|| Some(format!("uid {}", nix::unistd::geteuid())));
    querent_core::text::clean(&format!("{}@{}", named.unwrap_or_default(), machine_name()))
}
