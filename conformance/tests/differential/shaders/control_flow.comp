#version 450
#include "common.glsl"

int tangle(int x) {
    int sum = 0;
    switch (x) {
        case 0: sum += 1;
        case 1: sum += 10; break;
        case 2: sum += 100;
        default: sum += 1000;
        case 3: if (x == 7) break; sum += 10000;
        case 4: case 5: sum += 100000; break;
        case 6: if (sum == 0) return -1; else return -2;
    }
    return sum;
}

int shared_default(uint x) {
    switch (x) {
        case 1u: default: return 5;
        case 2u: if (ID > 9) return 6; else return 7;
        case 0xffffffffu: return 8;
    }
}

bool noted(inout int calls, bool result) { calls++; return result; }

int search(int limit) {
    for (int i = 0;; i++) {
        if (i * i > limit) return i;
    }
}

void main() {
    put(tangle(ID % 9)); put(shared_default(uint(ID % 5 - 1)));
    int sum = 0;
    for (int i = 0; i < 12; i++) {
        switch ((i + ID) % 5) {
            case 0: continue;
            case 1: sum += 3;
            case 2: switch (i & 1) { case 0: sum *= 2; default: sum += i; }
            default: if (i > 9) continue;
        }
        sum ^= i;
    }
    put(sum);
    int i = ID;
    do { sum += i; if (sum % 7 == 0) continue; i -= 3; } while (i-- > 0);
    put(sum); put(i);
    int calls = 0;
    while (noted(calls, calls < ID) && noted(calls, ID % 3 != 0) || noted(calls, calls < 4)) sum++;
    put(calls); put(sum); put(search(ID));
}
