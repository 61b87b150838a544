# Draws results/*.svg from the tables that `keyfit-dev page` writes. Run from the checkout's root.
set encoding utf8
set datafile separator "\t"
set style line 100 linecolor rgb "#dddddd"
set border 3 linecolor rgb "#666666"
set tics nomirror textcolor rgb "#222222"
times = '("10 ns" 10, "100 ns" 100, "1 µs" 1e3, "10 µs" 1e4, "100 µs" 1e5, "1 ms" 1e6)'

set terminal svg size 800,400 font "sans-serif,13" noenhanced background "white"
set output "results/ladder.svg"
set title "Time per 20×20 puzzle (log scale; shorter is faster)"
set logscale x
set xrange [3:2e6]
set xtics @times
set yrange [*:*] reverse
set offsets 0, 0, 0.3, 0.3
set grid xtics linestyle 100
set key bottom right reverse Left
set style fill solid noborder
plot "build/charts/ladder.tsv" using 2:0:(3):2:($0 - 0.33):($0 + 0.33):ytic(1) with boxxyerror \
         linecolor rgb "#2b6cb0" title "mean of six families", \
     "" using 3:0 with points pointtype 13 linecolor rgb "#c05621" title "worst puzzle found", \
     "" using (3.3):0:4 with labels left textcolor rgb "white" font ",11" notitle

set terminal svg size 800,480 font "sans-serif,13" noenhanced background "white"
set output "results/sizes.svg"
set title "Time per puzzle against size (log-log: the slope is the power of N)"
set logscale xy
set xlabel "M = N"
set xrange [3:20]
set xtics (3, 4, 5, 6, 8, 10, 12, 16, 20)
set yrange [5:1e6] noreverse
set ytics @times
unset offsets
set grid xtics ytics linestyle 100
set key outside right top
colours = "#c53030 #dd6b20 #b7791f #2f855a #319795 #2b6cb0 #6b46c1 #b83280 #4a5568 #000000"
plot for [i = 2:*] "build/charts/sizes.tsv" using 1:i with linespoints linewidth 2 pointsize 0.5 \
         pointtype 2 * (i % 7) + 1 linecolor rgb word(colours, (i - 2) % 10 + 1) title columnhead(i), \
     for [power = 1:3] (power == 3 ? 2500 : power == 2 ? 85 : 22) * (x / 3) ** power \
         with lines dashtype 5 - power linecolor rgb "#888888" \
         title "growth as ".word("N N² N³", power)
