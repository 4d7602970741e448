// Adds two arrays, which C2 vectorises unless -XX:-UseSuperWord is given.
public class Add {
    static void add(int[] to, int[] from) {
        for (int i = 0; i < to.length; i++) to[i] += from[i];
    }

    public static void main(String[] args) {
        int[] to = new int[4096];
        int[] from = new int[4096];
        for (int round = Integer.parseInt(args[0]); round > 0; round--) add(to, from);
        System.out.println(to[1]);
    }
}
