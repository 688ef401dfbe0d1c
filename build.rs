fn main() {
    querent_bundle::bundle("pi");
}
