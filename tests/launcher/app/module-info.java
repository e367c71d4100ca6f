module app {
    requires library;
}
