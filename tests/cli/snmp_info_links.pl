#!/usr/bin/perl
# Prints, as CSV for `weft discover eth --links`, the neighbours that SNMP::Info finds at the given agents.
#   snmp_info_links.pl PORT ADDRESS...
# SNMP::Info finds objects by name, and Debian does not ship the MIBs that define them. Unless MIBDIRS names a
# folder that has them, this script declares the few objects that it needs.
use 5.036;

use Carp       qw(croak);
use File::Temp qw(tempdir);

package SNMP::Info::Neighbours {
    use parent qw(SNMP::Info::LLDP SNMP::Info::CDP SNMP::Info);
    ## no critic (ProhibitPackageVars) SNMP::Info finds a subclass's objects in these.
    our %MIBS    = ( %SNMP::Info::MIBS,    %SNMP::Info::LLDP::MIBS,    %SNMP::Info::CDP::MIBS );
    our %GLOBALS = ( %SNMP::Info::GLOBALS, %SNMP::Info::LLDP::GLOBALS, %SNMP::Info::CDP::GLOBALS );
    our %FUNCS   = ( %SNMP::Info::FUNCS,   %SNMP::Info::LLDP::FUNCS,   %SNMP::Info::CDP::FUNCS );
    our %MUNGE   = ( %SNMP::Info::MUNGE,   %SNMP::Info::LLDP::MUNGE,   %SNMP::Info::CDP::MUNGE );
}

my $TEXT = 'OCTET STRING';
my $LLDP = '0 8802 1 1 2 1';
my $CDP  = '3 6 1 4 1 9 9 23 1';

# Each object's arcs below iso, and its syntax.
my %OBJECTS = (
    sysName                 => [ '3 6 1 2 1 1 5',         $TEXT ],
    ifDescr                 => [ '3 6 1 2 1 2 2 1 2',     $TEXT ],
    ifAlias                 => [ '3 6 1 2 1 31 1 1 1 18', $TEXT ],
    lldpLocSysCapEnabled    => [ "$LLDP 3 6",             $TEXT ],
    lldpLocPortDesc         => [ "$LLDP 3 7 1 4",         $TEXT ],
    lldpRemChassisIdSubtype => [ "$LLDP 4 1 1 4", 'INTEGER { macAddress(4), networkAddress(5), local(7) }' ],
    lldpRemChassisId        => [ "$LLDP 4 1 1 5", $TEXT ],
    lldpRemPortIdSubtype    => [ "$LLDP 4 1 1 6", 'INTEGER { macAddress(3), interfaceName(5), local(7) }' ],
    lldpRemPortId           => [ "$LLDP 4 1 1 7",  $TEXT ],
    lldpRemPortDesc         => [ "$LLDP 4 1 1 8",  $TEXT ],
    lldpRemSysDesc          => [ "$LLDP 4 1 1 10", $TEXT ],
    lldpRemManAddrIfSubtype => [ "$LLDP 4 2 1 3",  'INTEGER' ],
    cdpCacheAddressType     => [ "$CDP 2 1 1 3",   'INTEGER { ip(1) }' ],
    cdpCacheAddress         => [ "$CDP 2 1 1 4",   $TEXT ],
    cdpCacheDeviceId        => [ "$CDP 2 1 1 6",   $TEXT ],
    cdpCacheDevicePort      => [ "$CDP 2 1 1 7",   $TEXT ],
    cdpGlobalRun            => [ "$CDP 3 1",       'INTEGER { true(1), false(2) }' ],
);

sub declare_objects {
    my $module = "NEIGHBOURS-MIB DEFINITIONS ::= BEGIN\n";
    for my $name ( sort keys %OBJECTS ) {
        my ( $arcs, $syntax ) = @{ $OBJECTS{$name} };
        $module .= "$name OBJECT-TYPE SYNTAX $syntax ACCESS read-only STATUS mandatory ::= { iso $arcs }\n";
    }
    my $folder = tempdir( CLEANUP => 1 );
    open my $file, '>', "$folder/NEIGHBOURS-MIB.txt" or croak "$folder: $!";
    print {$file} "${module}END\n";
    close $file or croak "$folder: $!";
    %SNMP::Info::Neighbours::MIBS = ( 'NEIGHBOURS-MIB' => 'sysName' );    ## no critic (ProhibitPackageVars)
    return $folder;
}

# A neighbour is known by its management address or else by its ID, as in Netdisco.
sub print_neighbours {
    my ($agent) = @_;
    my $name = $agent->name // croak 'no answer: ' . ( $agent->error // 'no sysName' );
    my ( $ports, $local, $addresses, $ids, $far_ports ) =
      map { scalar( $agent->$_ ) // {} } qw(i_description c_if c_ip c_id c_port);
    for my $row ( sort keys %{$local} ) {
        my $far_device = $addresses->{$row} // $ids->{$row} // next;
        my @cells      = (
            $name,
            $ports->{ $local->{$row} } // "unknown ifIndex $local->{$row}",
            $far_device, $far_ports->{$row} // q{}
        );
        say join q{,}, map { q{"} . s/"/""/grx . q{"} } @cells;
    }
    return;
}

my ( $port, @addresses ) = @ARGV;
local $ENV{MIBS}                = q{};
local $ENV{MIBDIRS}             = $ENV{MIBDIRS} // declare_objects();
local $ENV{SNMPCONFPATH}        = tempdir( CLEANUP => 1 );
local $ENV{SNMP_PERSISTENT_DIR} = $ENV{SNMPCONFPATH};
say 'local_device,local_port,remote_device,remote_port';
for my $address (@addresses) {
    print_neighbours(
        SNMP::Info::Neighbours->new( DestHost => $address, RemotePort => $port, Version => 2, Timeout => 5e6 ) );
}
