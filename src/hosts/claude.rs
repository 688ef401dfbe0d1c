//! `querent hook claude`

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_parser = ["claude"])]
    host: String,
}

pub fn hook(_options: &Options) {}
