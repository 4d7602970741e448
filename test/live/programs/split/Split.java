// `heavy` does three times the work of `light`. The argument is the number of rounds, of about 50 µs each.
// Run it with -XX:CompileCommand=dontinline for both.
public class Split {
  static int mix(int x, int factor) {
    return x * factor + (x >>> 7);
  }

  static int light(int x, int steps) {
    for (int i = 0; i < steps; i++) x = mix(x, 1664525);
    return x;
  }

  static int heavy(int x, int steps) {
    for (int i = 0; i < steps; i++) x = mix(x, 22695477);
    return x;
  }

  public static void main(String[] args) {
    int x = 1;
    for (long round = Long.parseLong(args[0]); round > 0; round--) x = heavy(light(x, 10000), 30000);
    System.out.print("done ");
    System.out.println(Integer.toUnsignedLong(x));
  }
}
