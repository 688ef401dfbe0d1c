fn main() {
    querent_bundle::bundle("ui");
}
