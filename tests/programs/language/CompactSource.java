// A compact source file with an instance main method, which reads its input to the end.
// stdin: 3\n4\n\n35\n
int total;

void main() {
    for (String line; (line = IO.readln("> ")) != null; ) {
        if (!line.isBlank()) total += Integer.parseInt(line);
        IO.println(total);
    }
    IO.println(List.of(getClass().getName(), total));
}
