module library {
    exports greeting;
}
